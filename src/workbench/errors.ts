import { ZodError } from 'zod';
import { AnalysisError } from '../analysis/comparison';

/** The one shape in which errors cross between processes, which would strip the fields of a real Error. */
export interface Failure {
  /** `input` is the user's to mend. `failed` is anything else. */
  code: 'input' | 'failed';
  message: string;
}

export type Reply<Value> = { ok: true; value: Value } | { ok: false; error: Failure };

export class WorkbenchError extends Error implements Failure {
  constructor(
    readonly code: Failure['code'],
    message: string,
  ) {
    super(message);
  }
}

export function toFailure(error: unknown): Failure {
  if (error instanceof WorkbenchError) return { code: error.code, message: error.message };
  if (error instanceof AnalysisError) return { code: 'input', message: error.message };
  if (error instanceof ZodError) {
    return {
      code: 'input',
      message: error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; '),
    };
  }
  return { code: 'failed', message: error instanceof Error ? error.message : String(error) };
}

export async function replyOf<Value>(work: () => Value | Promise<Value>): Promise<Reply<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, error: toFailure(error) };
  }
}
