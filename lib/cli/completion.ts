// Shells and kubectl both ask for completions in the form that Cobra defined.
import tab from '@bomb.sh/tab/commander';
import { CommanderError, type Command } from 'commander';
import { EXIT, print } from './output';

/** Cobra's directive for "no suggestions of my own", on which a shell offers file names. */
const OFFER_FILES = ':0\n';

function takesPath(program: Command, flag: string | undefined): boolean {
  return program.commands
    .flatMap(({ options }) => options)
    .some(
      ({ short, long, flags }) =>
        flag && [short, long].includes(flag) && /<(file|path|dir)/.test(flags),
    );
}

/** Adds `completion SHELL`, and the hidden `complete -- WORDS` that its script calls. */
export function addCompletion(program: Command): void {
  tab(program, { completionCommandName: 'completion' });
  const named = (name: string): Command | undefined =>
    program.commands.find((command) => command.name() === name);
  named('completion')?.description('print a completion script for bash, zsh, fish or powershell');
  named('complete')?.hook('preAction', ({ args }) => {
    if (!takesPath(program, args.at(-2))) return;
    print(OFFER_FILES);
    throw new CommanderError(EXIT.done, 'hookscope.completed', '');
  });
}
