<script setup lang="ts">
import { NInput, NInputNumber } from 'naive-ui';
import { computed } from 'vue';
import type { AxisStyle } from '../../analysis/choices';
import { inDrawnUnit } from '../../analysis/figures/edits';
import type { Axis } from '../../analysis/figures/figure';
import { withUnit } from '../../analysis/format';
import CheckField from '../shared/CheckField.vue';

const props = defineProps<{ name: string; built: Axis; edits: AxisStyle; problem?: string; offersLog: boolean }>();
const emit = defineEmits<{ edit: [edits: AxisStyle] }>();
const shown = computed(() => inDrawnUnit(props.built, props.edits));
const edit = (changes: AxisStyle): void => emit('edit', { ...shown.value, ...changes });
</script>

<template>
  <section class="stack">
    <h3 class="eyebrow">{{ name }}</h3>
    <NInput
      size="small"
      placeholder="None"
      :maxlength="500"
      :input-props="{ 'aria-label': `${name} title` }"
      :value="shown.label ?? withUnit(built.label, shown)"
      @update:value="(label) => edit({ label })"
    />
    <div v-if="!built.categories" class="row">
      <NInputNumber
        v-for="bound in ['min', 'max'] as const"
        :key="bound"
        size="small"
        :show-button="false"
        :status="problem ? 'error' : undefined"
        :placeholder="bound === 'min' ? 'From' : 'To'"
        :input-props="{ 'aria-label': `${name} ${bound}` }"
        :value="shown[bound] ?? null"
        @update:value="(value) => edit({ [bound]: value ?? undefined })"
      >
        <template #suffix
          ><span class="muted small">{{ shown.unit }}</span></template
        >
      </NInputNumber>
      <CheckField
        v-if="offersLog"
        label="Log"
        :model-value="shown.log ?? built.log ?? false"
        @update:model-value="(log) => edit({ log })"
      />
    </div>
    <p v-if="problem" class="danger small" role="alert">{{ problem }} It is not applied.</p>
  </section>
</template>
