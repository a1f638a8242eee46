import {
  clientConfig,
  crd,
  mutating,
  namespace,
  podRule,
  rule,
  validator,
  webhook,
} from '@/lib/model/examples/builders';
import { describeCheck } from '@/lib/analysis/checks/test-cases';
import { overlappingInstallations } from './overlapping-installations';

const hook = (app, overrides = {}) =>
  webhook({ clientConfig: clientConfig({ app }), rules: [podRule()], ...overrides });
const install = (app, overrides = {}) => mutating([hook(app, overrides)], { name: app });
const inNamespaces = (matchLabels) => ({ namespaceSelector: { matchLabels } });
const forObjects = (matchLabels) => ({ objectSelector: { matchLabels } });
const onlyIf = (expression) => ({ matchConditions: [{ name: 'only', expression }] });
const web = namespace('web', { labels: { injection: 'enabled', revision: 'b' } });
const twice = [{ severity: 'warning' as const }];

describeCheck(overlappingInstallations, {
  'a namespace has both labels': {
    given: [
      web,
      install('a', inNamespaces({ injection: 'enabled' })),
      install('b', inNamespaces({ revision: 'b' })),
    ],
    finds: [{ severity: 'warning', message: 'CREATE of pods in namespace web' }],
  },
  'no namespace has both': {
    given: [
      web,
      install('a', inNamespaces({ legacy: 'true' })),
      install('b', inNamespaces({ revision: 'b' })),
    ],
    finds: [],
  },
  'the old one steps back from revisions': {
    given: [
      web,
      install('a', {
        namespaceSelector: {
          matchLabels: { injection: 'enabled' },
          matchExpressions: [{ key: 'revision', operator: 'DoesNotExist' }],
        },
      }),
      install('b', inNamespaces({ revision: 'b' })),
    ],
    finds: [],
  },
  'exclusive objectSelectors': {
    given: [
      install('a', forObjects({ revision: 'a' })),
      install('b', forObjects({ revision: 'b' })),
    ],
    finds: [],
  },
  'one has no objectSelector': {
    given: [install('a'), install('b', forObjects({ revision: 'b' }))],
    finds: twice,
  },
  'other resources': { given: [install('a'), install('b', { rules: [rule()] })], finds: [] },
  'other names': { given: [install('a'), install('b', { name: 'other.acme.dev' })], finds: [] },
  'one backend': { given: [install('a'), mutating([hook('a')], { name: 'tag' })], finds: [] },
  'other types': { given: [install('a'), validator(hook('b'))], finds: [] },
  validating: {
    given: ['a', 'b'].map((name) => validator(hook(name), { name })),
    finds: [{ severity: 'info' }],
  },
  'a cluster-scoped resource, for which exclusive selectors do nothing': {
    given: [
      crd({ scope: 'Cluster' }),
      ...['a', 'b'].map((app) =>
        install(app, { rules: [rule()], ...inNamespaces({ revision: app }) }),
      ),
    ],
    finds: twice,
  },
  'three installations of two webhooks are one finding': {
    given: ['a', 'b', 'c'].map((name) =>
      mutating([hook(name), hook(name, { name: 'other.acme.dev' })], { name }),
    ),
    finds: [{ message: '6 webhooks' }],
  },
  'conditions that share out the namespaces': {
    given: [
      web,
      install('a', onlyIf("request.namespace == 'web'")),
      install('b', onlyIf("request.namespace != 'web'")),
    ],
    finds: [],
  },
  'the same condition': {
    given: ['a', 'b'].map((app) => install(app, onlyIf('!object.spec.hostNetwork'))),
    finds: twice,
  },
  'conditions on the object that differ': {
    given: ['a', 'b'].map((app) => install(app, onlyIf(`object.spec.schedulerName == '${app}'`))),
    finds: [],
    notEvaluated: 'matchConditions decide',
  },
});
