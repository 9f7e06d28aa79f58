<script setup lang="ts">
import { computed } from 'vue';
import { largest } from '../../analysis/format';

const props = defineProps<{ title: string; counts: number[]; peak: string; ticks: string[] }>();
const most = computed(() => largest(props.counts) || 1);
</script>

<template>
  <figure class="grow">
    <figcaption class="row">
      <h3 class="grow">{{ title }}</h3>
      <span class="muted small">{{ peak }}</span>
    </figcaption>
    <div class="bars" role="img" :aria-label="`${title}, ${peak}`">
      <i
        v-for="(count, index) in counts"
        :key="index"
        :style="{ height: count > 0 ? `max(1px, ${(100 * count) / most}%)` : 0 }"
      />
    </div>
    <div class="row ticks muted small">
      <span v-for="(tick, index) in ticks" :key="index">{{ tick }}</span>
    </div>
  </figure>
</template>

<style scoped>
.bars {
  display: flex;
  align-items: flex-end;
  gap: 1px;
  height: 72px;
  margin-top: 4px;
  border-bottom: 1px solid var(--axis);
}
i {
  flex: 1;
  background: var(--accent);
}
.ticks {
  justify-content: space-between;
}
</style>
