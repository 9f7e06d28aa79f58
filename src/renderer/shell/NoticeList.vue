<script setup lang="ts">
import { CircleAlert, CircleCheck, TriangleAlert, X } from '@lucide/vue';
import { NButton } from 'naive-ui';
import IconButton from '../shared/IconButton.vue';
import JobProgress from '../shared/JobProgress.vue';
import MessageText from '../shared/MessageText.vue';
import { dismiss, type Notice, notices, slowJobs } from '../shared/notices';

const ICONS = { info: CircleCheck, warning: TriangleAlert, error: CircleAlert };
const COLORS = { info: 'var(--good)', warning: 'var(--warning)', error: 'var(--danger)' };

function act(notice: Notice): void {
  dismiss(notice);
  notice.action?.run();
}
</script>

<template>
  <div class="stack notices" role="status">
    <div v-for="(notice, index) in notices" :key="`${index} ${notice.text}`" class="card row notice">
      <component :is="ICONS[notice.kind]" :style="{ color: COLORS[notice.kind] }" />
      <MessageText class="grow text" :text="notice.text" />
      <NButton v-if="notice.action" size="small" text type="primary" @click="act(notice)">{{
        notice.action.label
      }}</NButton>
      <IconButton :icon="X" label="Dismiss" @click="dismiss(notice)" />
    </div>
    <JobProgress
      v-for="([job, text], index) in slowJobs"
      :key="index"
      class="card notice busy"
      :text="text"
      :share="job.share"
      @cancel="job.cancel()"
    />
  </div>
</template>

<style scoped>
.notices {
  position: fixed;
  bottom: 16px;
  right: 12px;
  left: 12px;
  /* Beside the editor, they keep to the preview's column, and so cover neither the text nor its problems. */
  left: calc(anchor(--preview left, 0px) + 12px);
  z-index: 5000;
  align-items: center;
  gap: 6px;
  pointer-events: none;
}
/* A dialog's buttons are at its foot. */
body:has([aria-modal='true']) .notices {
  inset: 8px 12px auto;
}
.notice {
  max-width: 620px;
  padding: 4px 4px 4px 12px;
  border-color: var(--border);
  box-shadow: 0 4px 16px #0003;
  pointer-events: auto;
}
.busy {
  padding: 8px 12px;
}
.text {
  max-height: 30vh;
  overflow: auto;
}
</style>
