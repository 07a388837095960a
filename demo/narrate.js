import colors from 'picocolors';

export function heading(text) {
  console.log(`\n${colors.bold(`# ${text}`)}`);
}

/** Prints a command line, runs it in the repository and prints its output. */
export function show(repo, command) {
  console.log(`\n${colors.cyan(`$ ${command}`)}`);
  console.log(repo.run('sh', ['-c', command]).trimEnd());
}
