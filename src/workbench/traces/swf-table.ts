import { isRemark } from '../../scenario/traces/format';
import { SWF_COLUMNS, swfFields } from '../../scenario/traces/swf';
import type { Table } from './table';

export function swfTable(): Table {
  return {
    format: 'swf',
    columns: [...SWF_COLUMNS],
    presumesPoint: true,
    scan: (sink) => ({
      push({ lines, firstLine }) {
        for (let index = 0; index < lines.length; index++) {
          const fields = swfFields(lines[index]);
          if (fields.length === 0 || isRemark(fields[0])) continue;
          if (fields.length === SWF_COLUMNS.length) sink.row(fields, firstLine + index);
          else sink.malformed(`not the ${SWF_COLUMNS.length} fields of SWF`, firstLine + index, fields.join(' '));
        }
      },
    }),
  };
}
