import * as z from 'zod';
import { isRecord } from '@/lib/base/collections';
import { UserError } from '@/lib/base/errors';
import type { Config } from '@/lib/model/config/config';
import {
  clusters,
  clustersProblems,
  day,
  NOT_EMPTY,
  patternProblems,
  words,
} from './config/fields';
import { requirementOf, requirementShape, requirementsProblems } from './config/requirements';
import { teamOf, teamShape, teamsProblems } from './config/teams';
import { locateDocuments } from './documents';
import { MAX_CONFIG_BYTES } from './limits';
import { problemError, type FieldPath, type FieldProblem } from './located';
import type { Problems } from './name-rules';
import { nameOf, readText } from './read-text';
import { fields, shapeProblem, suggestion } from './shape-problems';

const VERSION = 1;

const NOT_A_URL = 'must be an http or https URL';
const urls = z.record(z.string(), z.url(NOT_A_URL).regex(/^https?:\/\//, NOT_A_URL));

const acceptance = fields({
  finding: words.describe(
    "The finding's id, such as match-policy-exact:validating:my-config:my.webhook.name.",
  ),
  reason: words.describe('Why the team lives with it. Shown beside the finding.'),
  expires: day.nullish().describe('The last day on which the acceptance holds, in UTC.'),
  clusters,
});

// Optional keys may be null, as they are when every entry under them is commented out.
const configShape = fields({
  $schema: z.string().optional(),
  version: z.literal(VERSION, `must be the number ${VERSION}`).describe('The format of this file.'),
  accepted: z
    .array(acceptance)
    .nullish()
    .describe('Findings that stay visible but do not fail an audit.'),
  namePattern: z
    .string()
    .min(1, NOT_EMPTY)
    .nullish()
    .describe('An RE2 pattern that every webhook name should match as a whole.'),
  runbooks: fields({
    checks: urls.nullish().describe('Runbook URLs by check id.'),
    webhooks: urls.nullish().describe('Runbook URLs by webhook name.'),
  }).nullish(),
  requirements: z
    .array(requirementShape)
    .nullish()
    .describe('Requests that must pass an enforcing validator.'),
  severities: z
    .record(z.string(), z.enum(['critical', 'warning', 'info']))
    .nullish()
    .describe('Severities by check id. Findings about requests that fail now keep their own.'),
  teams: z.array(teamShape).nullish().describe('Who answers for which configurations.'),
}).meta({ title: 'hookscope.yaml' });

/** The contents of `public/hookscope.schema.json`. */
export function configJsonSchema(): object {
  return z.toJSONSchema(configShape, { target: 'draft-7', io: 'input' });
}

function versionProblem(value: unknown): FieldProblem | undefined {
  const version = isRecord(value) ? value.version : undefined;
  if (typeof version !== 'number' || version <= VERSION) return undefined;
  const message = `is ${version}, but this Hookscope reads version ${VERSION}. Upgrade Hookscope to use this file.`;
  return { path: ['version'], message };
}

function* unknownCheckProblems(path: FieldPath, byId: object, known: readonly string[]): Problems {
  for (const id of Object.keys(byId).filter((each) => !known.includes(each))) {
    yield { path: [...path, id], message: `is not a check${suggestion(id, known)}` };
  }
}

type Written = z.infer<typeof configShape>;

/** The rules that the zod schema cannot express. */
function* problemsIn(written: Written, checkIds: readonly string[]): Problems {
  const { accepted, namePattern, runbooks, requirements, severities, teams } = written;
  yield* clustersProblems('accepted', accepted ?? []);
  if (namePattern) yield* patternProblems(['namePattern'], namePattern);
  yield* requirementsProblems(requirements ?? []);
  yield* teamsProblems(teams ?? []);
  yield* unknownCheckProblems(['runbooks', 'checks'], runbooks?.checks ?? {}, checkIds);
  yield* unknownCheckProblems(['severities'], severities ?? {}, checkIds);
}

function configOf(written: Written): Config {
  const { accepted, namePattern, runbooks, requirements, severities, teams } = written;
  return {
    accepted: (accepted ?? []).map(({ expires, ...rest }) => ({
      ...rest,
      ...(expires && { expires }),
    })),
    ...(namePattern && { namePattern }),
    runbooks: { checks: runbooks?.checks ?? {}, webhooks: runbooks?.webhooks ?? {} },
    requirements: (requirements ?? []).map(requirementOf),
    ...(severities && { severities }),
    teams: (teams ?? []).map(teamOf),
  };
}

export async function readConfig(path: string, checkIds: readonly string[]): Promise<Config> {
  const name = nameOf(path);
  const text = await readText(path, MAX_CONFIG_BYTES);
  const [document, extra] = locateDocuments(name, text, { standard: true });
  if (!document) throw new UserError(`${name}: is empty. It needs at least "version: ${VERSION}".`);
  if (extra) {
    throw problemError(extra, { path: [], message: 'is a second one, and only one is allowed' });
  }

  const malformed = versionProblem(document.value) ?? shapeProblem(configShape, document.value);
  if (malformed) throw problemError(document, malformed);
  const written = configShape.parse(document.value);
  const [problem] = problemsIn(written, checkIds);
  if (problem) throw problemError(document, problem);
  return configOf(written);
}
