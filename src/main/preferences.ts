import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';
import writeFileAtomic from 'write-file-atomic';
import type { z } from 'zod';

/** A small JSON file for what belongs to this machine rather than to a workspace. */
export class Preference<Value> {
  private readonly file: string;

  constructor(
    name: string,
    private readonly schema: z.ZodType<Value>,
    private readonly fallback: Value,
  ) {
    this.file = join(app.getPath('userData'), `${name}.json`);
  }

  read(): Value {
    try {
      return this.schema.parse(JSON.parse(readFileSync(this.file, 'utf8')));
    } catch {
      return this.fallback;
    }
  }

  write(value: Value): void {
    try {
      writeFileAtomic.sync(this.file, JSON.stringify(value));
    } catch (error) {
      console.error(`Cannot write ${this.file}: ${(error as Error).message}`);
    }
  }
}
