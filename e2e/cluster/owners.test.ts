import { afterAll, beforeAll, expect, test } from 'vitest';
import { crd, namespace, validator } from '@/lib/model/examples/builders';
import type { Report } from '@/lib/analysis/report/report';
import { startControlPlane, type ControlPlane } from '../support/control-plane';
import { runHookscope } from '../support/hookscope';

const RBAC = 'rbac.authorization.k8s.io/v1';
const OTHER_UID = '00000000-0000-4000-8000-000000000000';

/** By the name of the configuration that each owns. One with no uid is given that of the real object. */
const OWNERS: Record<string, { apiVersion: string; kind: string; name: string; uid?: string }> = {
  namespace: { apiVersion: 'v1', kind: 'Namespace', name: 'default' },
  role: { apiVersion: RBAC, kind: 'ClusterRole', name: 'view' },
  binding: { apiVersion: RBAC, kind: 'ClusterRoleBinding', name: 'cluster-admin' },
  crd: {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    name: crd().metadata.name,
  },
  'api-service': { apiVersion: 'apiregistration.k8s.io/v1', kind: 'APIService', name: 'v1.apps' },
  missing: { apiVersion: RBAC, kind: 'ClusterRole', name: 'gone', uid: OTHER_UID },
  replaced: { apiVersion: RBAC, kind: 'ClusterRole', name: 'admin', uid: OTHER_UID },
  terminating: { apiVersion: 'v1', kind: 'Namespace', name: 'leaving' },
  namespaced: { apiVersion: 'apps/v1', kind: 'Deployment', name: 'shop', uid: OTHER_UID },
  'unknown-kind': { apiVersion: 'gone.acme.dev/v1', kind: 'Store', name: 'main', uid: OTHER_UID },
  unread: {
    apiVersion: 'scheduling.k8s.io/v1',
    kind: 'PriorityClass',
    name: 'system-node-critical',
  },
};

let plane: ControlPlane;
let report: Report;

beforeAll(async () => {
  plane = await startControlPlane();
  await plane.apply([crd(), namespace('leaving', { uid: undefined })]);
  for (const [name, owner] of Object.entries(OWNERS)) {
    const uid =
      owner.uid ??
      (await plane.kubectl(['get', owner.kind, owner.name, '-o', 'jsonpath={.metadata.uid}']));
    await plane.apply(validator({ rules: [] }, { name, ownerReferences: [{ ...owner, uid }] }));
  }
  await plane.request('DELETE', '/api/v1/namespaces/leaving');
  const { stdout } = await runHookscope(['audit', '-o', 'json', '--kubeconfig', plane.kubeconfig]);
  report = JSON.parse(stdout);
});

afterAll(() => plane.stop());

test('the invalid owners are reported, and the live ones are not', () => {
  const invalid = report.findings.filter(({ check }) => check === 'owner-invalid');
  expect(
    Object.fromEntries(invalid.map(({ subjects, message }) => [subjects[0].name, message])),
  ).toEqual({
    missing: expect.stringContaining('does not exist'),
    replaced: expect.stringContaining('a different uid'),
    terminating: expect.stringContaining('is being deleted'),
    namespaced: expect.stringContaining('namespaced kind'),
    'unknown-kind': expect.stringContaining('does not serve'),
  });
});

test('only an owner of a kind that is never read is left unverified', () => {
  expect(report.notEvaluated.filter(({ unrequested }) => !unrequested)).toMatchObject([
    {
      check: 'owner-invalid',
      reason: expect.stringContaining('PriorityClass system-node-critical'),
    },
  ]);
});
