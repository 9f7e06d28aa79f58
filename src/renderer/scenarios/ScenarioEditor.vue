<script setup lang="ts">
import { computed, onBeforeUnmount, onMounted, ref, shallowRef, useTemplateRef, watch, watchEffect } from 'vue';
import type { Diagnostic, Fix, TextRange } from '../../scenario/diagnostics';
import { changeBetween } from '../../scenario/editing/change';
import { fixesFor } from '../../scenario/editing/fixes';
import { failureIn } from '../../scenario/script-failure';
import { useQueue } from '../queue/store';
import { useShell } from '../shell/store';
import { editsOf, showProblems } from './language';
import { EDITOR_OPTIONS, monaco } from './monaco';
import ProblemList from './ProblemList.vue';
import { useScenarios } from './store';
import { useTrials } from './trials';

const props = defineProps<{ id: number; text: string; diagnostics: Diagnostic[] }>();
const emit = defineEmits<{ edit: [text: string] }>();
const shell = useShell();
const queue = useQueue();
const scenarios = useScenarios();
const container = useTemplateRef<HTMLElement>('container');
let editor: monaco.editor.IStandaloneCodeEditor | undefined;
let isFollowing = false;

const trials = useTrials();
/** Why the text as it stands has failed, in its trial or when it was queued. Any edit may have mended that. */
const failure = computed(() => {
  if (typeof trials.hindrance === 'object') return trials.hindrance.error;
  const latest = scenarios.queuedAs[scenarios.current?.id ?? 0]?.[0] ?? 0;
  const isSameText = scenarios.queuedTexts.get(latest) === props.text;
  return isSameText ? queue.entries.find(({ number }) => number === latest)?.error : undefined;
});
const problems = shallowRef<{ problem: Diagnostic; fix?: Fix }[]>([]);
/** The text has changed since the problems were found, so their places may be wrong. */
const isStale = ref(false);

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
  follow(model);
}

/** A change from outside, such as an imported trace, is one step in the undo history. */
function follow(model: monaco.editor.ITextModel): void {
  const wanted = props.text.replace(/^\uFEFF/, '').replace(/\r\n?|\n/g, model.getEOL());
  const change = changeBetween(model.getValue(), wanted);
  if (!change) return;
  const range = monaco.Range.fromPositions(model.getPositionAt(change.start), model.getPositionAt(change.end));
  isFollowing = true;
  apply([{ range, text: change.text }]);
  isFollowing = false;
}

function apply(edits: monaco.editor.IIdentifiedSingleEditOperation[]): void {
  const model = editor?.getModel();
  model?.pushStackElement();
  model?.pushEditOperations(editor?.getSelections() ?? null, edits, () => null);
  model?.pushStackElement();
}

function mend(fix: Fix): void {
  const edits = editsOf(fix);
  reveal(fix.edits[0]);
  apply(edits);
}

function markProblems(): void {
  const model = editor?.getModel();
  if (!model) return;
  const failed = failure.value && failureIn(props.text, failure.value);
  const all = failed ? [...props.diagnostics, failed] : props.diagnostics;
  const lines = model.getLinesContent();
  problems.value = all.map((problem) => ({ problem, fix: fixesFor(problem, lines).at(0) }));
  isStale.value = scenarios.checked?.text !== props.text;
  showProblems(model, all);
}

function reveal({ line, column }: TextRange): void {
  editor?.setPosition({ lineNumber: line, column });
  editor?.revealLineInCenterIfOutsideViewport(line);
  editor?.focus();
}

onMounted(() => {
  const options = { ...EDITOR_OPTIONS, model: null, ariaLabel: 'Scenario', wordBasedSuggestions: 'off' } as const;
  const created = monaco.editor.create(container.value as HTMLElement, options);
  created.onDidChangeModelContent(() => {
    isStale.value = true;
    if (!isFollowing) emit('edit', created.getValue());
  });
  editor = created;
  showScenario();
  markProblems();
});
onBeforeUnmount(() => editor?.dispose());
watch(() => [props.id, props.text], showScenario);
watch([() => props.diagnostics, failure], markProblems);
watchEffect(() => monaco.editor.setTheme(shell.isDark ? 'dark' : 'light'));
</script>

<template>
  <div ref="container" class="editor" />
  <ProblemList v-if="problems.length > 0" :problems="problems" :is-stale="isStale" @reveal="reveal" @mend="mend" />
</template>

<style scoped>
.editor {
  flex: 1;
  min-height: 0;
}
.editor :deep(.monaco-editor) {
  font-family: inherit;
}
/* With the app's own sizing, the menu of fixes would cut their titles short. */
:global(.action-widget) {
  box-sizing: content-box;
}
</style>
