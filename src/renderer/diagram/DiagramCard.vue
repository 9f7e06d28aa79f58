<script setup lang="ts">
import { Maximize2 } from '@lucide/vue';
import { computed, onBeforeUnmount, onMounted, ref, useTemplateRef, watch } from 'vue';
import type { Diagram } from '../../analysis/diagram/diagram';
import type { DiagramLayout } from '../../analysis/diagram/layout';
import IconButton from '../shared/IconButton.vue';
import ModalDialog from '../shared/ModalDialog.vue';
import ProgressBar from '../shared/ProgressBar.vue';
import DiagramView from './DiagramView.vue';

/** Below this, text is too small to read. */
const LEAST_SCALE = 0.78;
const FULLEST_LISTED = 6;

/** A diagram too wide for the card becomes an overview and a list of its fullest boxes, unless it `scrolls`. */
const props = defineProps<{ title: string; diagram: Diagram; layout: DiagramLayout; scrolls?: boolean }>();
const body = useTemplateRef<HTMLElement>('body');
const width = ref(Infinity);
const isOpen = ref(false);
const isOverview = computed(() => props.layout.width * LEAST_SCALE > width.value);
const fullest = computed(() =>
  props.diagram.boxes
    .filter(({ share }) => share !== undefined)
    .sort((a, b) => (b.share ?? 0) - (a.share ?? 0))
    .slice(0, FULLEST_LISTED),
);

const whole = useTemplateRef<HTMLElement>('whole');
watch(whole, (element) => element?.querySelector('.is-marked')?.scrollIntoView({ block: 'center', inline: 'center' }), {
  flush: 'post',
});

const observer = new ResizeObserver(([{ contentRect }]) =>
  requestAnimationFrame(() => (width.value = contentRect.width)),
);
onMounted(() => observer.observe(body.value as HTMLElement));
onBeforeUnmount(() => observer.disconnect());
</script>

<template>
  <section class="card" :aria-label="title">
    <header class="card-head">
      <h2 class="grow">{{ title }}</h2>
      <IconButton :icon="Maximize2" label="Enlarge" @click="isOpen = true" />
    </header>
    <div ref="body" class="stack body">
      <slot />
      <DiagramView v-if="!isOverview" :diagram="diagram" :layout="layout" />
      <div v-else-if="scrolls" class="whole" tabindex="0" role="group" :aria-label="`${title}, which scroll`">
        <DiagramView :diagram="diagram" :layout="layout" :least-scale="LEAST_SCALE" />
      </div>
      <template v-else>
        <button class="plain overview" aria-label="Open at full size" title="Open at full size" @click="isOpen = true">
          <DiagramView :diagram="diagram" :layout="layout" is-overview />
        </button>
        <ul class="small fullest" aria-label="The fullest">
          <li v-for="{ id, name, share = 0, value, badge, description } in fullest" :key="id" :title="description">
            <span class="clip">{{ name }}</span>
            <ProgressBar
              :label="name"
              :share="Math.min(1, share)"
              :color="share >= 1 ? 'var(--danger)' : badge && 'var(--warning)'"
            />
            <span :class="{ danger: share >= 1 }">{{ value }}</span>
          </li>
        </ul>
      </template>
    </div>
    <p class="card-note">{{ diagram.notes.join(' ') }}</p>
    <ModalDialog v-if="isOpen" :title="title" :width="`${Math.max(520, layout.width + 56)}px`" @close="isOpen = false">
      <div class="stack">
        <slot />
        <div ref="whole" class="whole">
          <DiagramView :diagram="diagram" :layout="layout" :least-scale="LEAST_SCALE" />
        </div>
        <p class="muted small">Point at a box to follow its arrows. {{ diagram.notes.join(' ') }}</p>
      </div>
    </ModalDialog>
  </section>
</template>

<style scoped>
.body {
  gap: 6px;
  padding: 0 14px 8px;
}
.overview {
  cursor: zoom-in;
}
.overview > svg {
  max-height: 220px;
}
.fullest {
  display: grid;
  grid-template-columns: fit-content(50%) 1fr auto;
  gap: 2px 10px;
}
.fullest li {
  display: grid;
  grid-column: 1 / -1;
  grid-template-columns: subgrid;
  align-items: center;
}
.fullest li > :last-child {
  text-align: right;
  font-variant-numeric: tabular-nums;
}
.whole {
  max-height: calc(100vh - 170px);
  overflow: auto;
}
</style>
