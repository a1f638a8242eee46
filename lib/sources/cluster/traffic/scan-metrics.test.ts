import { expect, it } from 'vitest';
import { MAX_NAMES, scanMetrics } from './scan-metrics';

const calls = (name, value) =>
  `apiserver_admission_webhook_admission_duration_seconds_count{name="${name}",operation="CREATE",rejected="false",type="admit"} ${value}`;

const TEXT = Buffer.from(
  [
    '# HELP apiserver_admission_webhook_rejection_count [ALPHA] Admission webhook rejection count',
    calls('a.dev', '1.2e+06'),
    'apiserver_admission_webhook_rejection_count{error_type="calling_webhook_error",name="a.dev",operation="CREATE",rejection_code="503",type="admit"} 2',
    `apiserver_request_total{resource="${'x'.repeat(3000)}_webhook_"} 9`,
    calls('a.dev', 8.25).replace('_count', '_sum'),
    calls('b.dev', 'NaN'),
    'process_start_time_seconds 1.70000000025e+09',
  ].join('\n'),
);

it.each([1, 7, 200, TEXT.length])('reads the same from chunks of %i bytes', async (size) => {
  const chunks = Array.from({ length: Math.ceil(TEXT.length / size) }, (_, index) =>
    TEXT.subarray(index * size, (index + 1) * size),
  );
  const { totals, startedAt } = await scanMetrics(chunks);
  expect([...totals.values()]).toMatchObject([
    { type: 'mutating', name: 'a.dev', calls: 1_200_000, failed: 2, denied: 0, totalSeconds: 8.25 },
  ]);
  expect(startedAt).toBe(1_700_000_000_250);
});

it('keeps a bounded number of names, and says so', async () => {
  const lines = Array.from({ length: MAX_NAMES + 1 }, (_, index) => calls(`${index}.dev`, 1));
  expect(await scanMetrics([Buffer.from(lines.join('\n'))])).toMatchObject({
    totals: { size: MAX_NAMES },
    truncated: true,
  });
});

it("counts a policy's failed validations by binding and action", async () => {
  const check = (binding, action, value, error = 'no_error') =>
    `apiserver_validating_admission_policy_check_total{enforcement_action="${action}",error_type="${error}",policy="cap",policy_binding="${binding}"} ${value}`;
  const lines = [
    check('prod', 'deny', 3),
    check('prod', 'deny', 1, 'invalid_error'),
    check('prod', 'audit', 4),
    check('test', 'warn', 2),
    check('idle', 'allow', 9, 'invalid_error'),
  ];
  const { totals } = await scanMetrics([Buffer.from(lines.join('\n'))]);
  expect([...totals.values()]).toMatchObject([
    { type: 'policy', name: 'cap/prod', denied: 4, audited: 4, failed: 0 },
    { type: 'policy', name: 'cap/test', denied: 0, warned: 2 },
  ]);
});

const refused = (code, value) =>
  `apiserver_admission_webhook_request_total{code="${code}",name="a.dev",operation="CREATE",rejected="true",type="admit"} ${value}`;
const rejections = (type, code, value) =>
  `apiserver_admission_webhook_rejection_count{error_type="${type}",name="a.dev",operation="CREATE",rejection_code="${code}",type="admit"} ${value}`;

it.each([
  ['cancelled calls', [refused(503, 4)], 4],
  ['cancelled calls on 1.30', [refused(400, 4)], 4],
  [
    'some failed and some cancelled on 1.30',
    [refused(400, 4), rejections('calling_webhook_error', 400, 3)],
    4,
  ],
  ['a denial that only one series shows yet', [refused(400, 4), rejections('no_error', 400, 3)], 0],
])('counts the failures among %s', async (_, lines, failed) => {
  const { totals } = await scanMetrics([Buffer.from(lines.join('\n'))]);
  expect([...totals.values()]).toMatchObject([{ failed }]);
});
