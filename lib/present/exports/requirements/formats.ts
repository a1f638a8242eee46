import type { RequirementsDocument } from '@/lib/analysis/report/requirements-document';
import type { Exported } from '@/lib/present/exports/caveats';
import { printableJson } from '@/lib/present/exports/escape';
import { requirementsCsv } from './csv';
import { requirementsMarkdown } from './markdown';
import { requirementsText } from './text';

export const REQUIREMENTS_FORMATS = {
  text: requirementsText,
  json: (document) => printableJson(document, 2),
  markdown: requirementsMarkdown,
  csv: requirementsCsv,
} satisfies Record<string, (document: Exported<RequirementsDocument>) => string>;
