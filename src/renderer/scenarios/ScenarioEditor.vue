<script setup lang="ts">
import { onBeforeUnmount, onMounted, useTemplateRef, watch, watchEffect } from 'vue';
import type { Diagnostic, Place } from '../../scenario/diagnostics';
import { useShell } from '../shell/store';
import { EDITOR_OPTIONS, monaco } from './monaco';

const props = defineProps<{ id: number; text: string; diagnostics: Diagnostic[] }>();
const emit = defineEmits<{ edit: [text: string] }>();
const shell = useShell();
const container = useTemplateRef<HTMLElement>('container');
let editor: monaco.editor.IStandaloneCodeEditor | undefined;

/** Each scenario has a model of its own, and so its own undo history. */
function showScenario(): void {
  const uri = monaco.Uri.parse(`file:///scenario-${props.id}.yaml`);
  const model = monaco.editor.getModel(uri) ?? monaco.editor.createModel(props.text, 'yaml', uri);
  model.updateOptions({
    tabSize: 2,
    indentSize: 2,
    insertSpaces: true,
    bracketColorizationOptions: { enabled: false, independentColorPoolPerBracketType: false },
  });
  if (editor?.getModel() !== model) {
    editor?.setModel(model);
    editor?.focus();
  }
  if (model.getValue() !== props.text) model.setValue(props.text);
}

function showMarkers(): void {
  const model = editor?.getModel();
  const markers = props.diagnostics.map(({ severity, message, line, column, endLine, endColumn }) => ({
    severity: severity === 'error' ? monaco.MarkerSeverity.Error : monaco.MarkerSeverity.Warning,
    message,
    startLineNumber: line,
    startColumn: column,
    endLineNumber: endLine,
    endColumn,
  }));
  if (model) monaco.editor.setModelMarkers(model, 'rackbench', markers);
}

function reveal({ line, column }: Place): void {
  editor?.setPosition({ lineNumber: line, column });
  editor?.revealLineInCenterIfOutsideViewport(line);
  editor?.focus();
}

onMounted(() => {
  const options = { ...EDITOR_OPTIONS, model: null, ariaLabel: 'Scenario', wordBasedSuggestions: 'off' } as const;
  const created = monaco.editor.create(container.value as HTMLElement, options);
  created.onDidChangeModelContent(({ isFlush }) => isFlush || emit('edit', created.getValue()));
  editor = created;
  showScenario();
  showMarkers();
});
onBeforeUnmount(() => editor?.dispose());
watch(() => [props.id, props.text], showScenario);
watch(() => props.diagnostics, showMarkers);
watchEffect(() => monaco.editor.setTheme(shell.isDark ? 'dark' : 'light'));
defineExpose({ reveal });
</script>

<template>
  <div ref="container" class="editor" />
</template>

<style scoped>
.editor {
  flex: 1;
  min-height: 0;
}
</style>
