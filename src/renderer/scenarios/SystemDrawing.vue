<script setup lang="ts">
import { ArrowDown } from '@lucide/vue';
import type { Tier } from '../../engine/model';

defineProps<{ tiers: Tier[] }>();

const MAX_BOXES = 12;
const MAX_CELLS = 96;

/** How many members of a box are drawn, each with a square for every core. */
function membersDrawn({ count, cores = 1 }: Tier['boxes'][number]): number {
  return Math.max(1, Math.min(count, 32, Math.floor(MAX_CELLS / cores)));
}
</script>

<template>
  <section class="card padded" aria-label="The system">
    <template v-for="(tier, index) in tiers" :key="tier.title">
      <div v-if="index > 0" class="row muted small arrow"><ArrowDown />{{ tier.link }}</div>
      <h3 class="eyebrow">{{ tier.title }}</h3>
      <div class="boxes">
        <div v-for="box in tier.boxes.slice(0, MAX_BOXES)" :key="box.name" class="box">
          <div class="row">
            <strong class="grow clip">{{ box.name }}</strong>
            <span v-if="box.count > 1" class="muted small">× {{ box.count.toLocaleString('en') }}</span>
          </div>
          <div v-if="box.cores" class="members" aria-hidden="true">
            <span v-for="member in membersDrawn(box)" :key="member" class="member">
              <i v-for="core in Math.min(box.cores, MAX_CELLS)" :key="core" />
            </span>
            <span v-if="membersDrawn(box) < box.count || box.cores > MAX_CELLS" class="muted">…</span>
          </div>
          <div v-if="box.details.length > 0" class="muted small">{{ box.details.join(' · ') }}</div>
        </div>
      </div>
      <p v-if="tier.boxes.length > MAX_BOXES" class="muted small">and {{ tier.boxes.length - MAX_BOXES }} more</p>
    </template>
  </section>
</template>

<style scoped>
.arrow {
  height: 30px;
  padding-left: calc(50% - 8px);
  gap: 4px;
}
.boxes {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(125px, 1fr));
  gap: 6px;
  margin-top: 4px;
}
.box {
  padding: 6px 9px;
  border: 1px solid var(--border);
  border-radius: 6px;
  background: var(--page);
}
.members,
.member {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 3px;
}
.members {
  margin: 4px 0;
  line-height: 1;
}
.member {
  gap: 2px;
  padding: 2px;
  border: 1px solid var(--axis);
  border-radius: 3px;
}
i {
  width: 6px;
  height: 6px;
  border-radius: 1px;
  background: var(--accent);
}
</style>
