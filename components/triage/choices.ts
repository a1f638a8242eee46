import { usePasted } from '@/lib/client/pasted';
import { setUrlQuery, useUrlQuery } from '@/lib/client/url-state';
import type { TriageChoices } from '@/lib/questions/triage/triage';

/** A linked error's choices go into the URL, and a pasted one's stay in memory. Neither carry over to the next error. */
export function useChoices(): readonly [TriageChoices, (changes: TriageChoices) => void] {
  const { recent, error = recent, namespace, candidate } = useUrlQuery();
  const [chosen, setChosen] = usePasted().chosen;
  const made = chosen.link === error ? chosen.choices : {};

  function choose(changes: TriageChoices): void {
    setChosen({ link: error, choices: { ...made, ...changes } });
    if (error !== undefined) setUrlQuery({ ...changes });
  }

  return [{ namespace, candidate, ...made }, choose];
}
