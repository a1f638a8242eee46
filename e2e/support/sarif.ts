import { createRequire } from 'node:module';
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';

const schema = createRequire(import.meta.url)(
  '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json',
) as object;

// One of the schema's patterns has a stray bracket, which a Unicode pattern may not.
const ajv = new Ajv({ allErrors: true, strict: false, unicodeRegExp: false });
addFormats(ajv);
const validate = ajv.compile(schema);

/** How a parsed document breaks the SARIF 2.1.0 schema. Empty if it is valid. */
export function sarifErrors(document: unknown): string[] {
  if (validate(document)) return [];
  return (validate.errors ?? []).map(({ instancePath, message }) => `${instancePath} ${message}`);
}

interface Result {
  readonly ruleId: string;
  readonly suppressions?: unknown;
  readonly partialFingerprints?: { readonly primaryLocationLineHash?: string };
  readonly locations?: readonly { physicalLocation?: { artifactLocation?: { uri?: string } } }[];
}

/** Where GitHub's code scanning, as it is documented, would refuse a document or misread it. */
export function codeScanningErrors(document: { runs: { results: Result[] }[] }): string[] {
  const results = document.runs.flatMap((run) => run.results);
  const hashes = results.map((each) => each.partialFingerprints?.primaryLocationLineHash);
  const errorsOf = ({ ruleId, locations, suppressions }: Result, index: number): string[] => {
    const uri = locations?.[0]?.physicalLocation?.artifactLocation?.uri;
    const errors = {
      'has no URI': !uri,
      'has a scheme other than file': /^(?!file:)[^/]*:/.test(uri ?? ''),
      'has no fingerprint of its own': !hashes[index] || hashes.indexOf(hashes[index]) !== index,
      'is suppressed, and would be an alert all the same': suppressions,
    };
    return Object.entries(errors).flatMap(([error, holds]) => (holds ? `${ruleId} ${error}` : []));
  };
  return [...sarifErrors(document), ...results.flatMap(errorsOf)];
}
