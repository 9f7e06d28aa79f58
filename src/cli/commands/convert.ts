import { replaceable, writeText } from '../../workbench/whole-file';
import { loadScenario } from '../scenario-input';

export async function convert(file: string, { config, output }: { config?: string; output?: string }): Promise<void> {
  const target = output && replaceable(output, file);
  const input = await loadScenario(file, { config });
  if (!input) return;
  if (target) await writeText(target, input.text);
  else process.stdout.write(input.text);
}
