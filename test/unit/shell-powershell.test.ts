import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { judgeCommand } from '../../src/analysis/commands/outcome.js';
import { cluesOf } from '../../src/memory/guards/clues.js';
import { mayBreak } from '../../src/memory/recall/guards.js';
import { readShellAction } from '../../src/memory/recall/shell-action.js';
import { redactBuiltIn } from '../../src/redact/redactor.js';
import { ownComplaints } from '../../src/shell/complaints.js';
import { dialectOf } from '../../src/shell/dialect.js';
import { printsFileContent } from '../../src/shell/files/disclosure.js';
import { withholdWrites } from '../../src/shell/files/withhold.js';
import { commandKinds } from '../../src/shell/kinds/classify.js';
import { printsStore, textsToPurge } from '../../src/shell/own-commands.js';
import { parseCommand } from '../../src/shell/parse.js';

const inPowerShell = (command) => ({ command, shell: 'powershell' });
const parse = (command) => parseCommand(inPowerShell(command));
/** One command a line. `⏎` is a line break within one. */
const lines = ({ raw: [text] }) =>
  text
    .trim()
    .split(/\n\s*/)
    .map((line) => line.replaceAll('⏎', '\n').replaceAll('\\`', '`').replaceAll('\\$', '$'));

describe('a command that names no shell', () => {
  test.each(lines`
    Get-Content .env
    cd web; $env:CI = '1'; npm test
    .\gradlew.bat test
    .venv\Scripts\python.exe -m pytest
    & "C:\Program Files\nodejs\npm.cmd" test
    npm test 2>&1 | Select-Object -Last 5
    @'⏎if [ -f x ]; then⏎'@ | Set-Content run.sh
  `)('is PowerShell: %j', (command) => expect(dialectOf(command)).toBe('powershell'));

  test.each(lines`
    grep -r 'a\|b' src
    git commit -m "Use it; Get-Content is slow"
    pwsh -c 'Get-Date; Get-Content x'
    cat > a.ps1 <<'EOF'⏎Get-Content x⏎EOF
    curl -H Set-Cookie:a=b x
    npm test # then; Get-Content x
    sleep 1 && $EDITOR x
    npm start & $SHELL -c true
    git commit -m "say \"a\"; Write-Host b"
  `)('is Bash: %j', (command) => expect(dialectOf(command)).toBe('bash'));

  test('may name it by its tool, and syntax that only Bash has outweighs the system', () => {
    expect(dialectOf({ command: 'type a\\b', tool: 'PowerShell' })).toBe('powershell');
    expect(dialectOf(inPowerShell('cat > .env <<EOF\nA=1\nEOF'))).toBe('bash');
    expect(dialectOf(inPowerShell('KEY=1 npm test'))).toBe('bash');
  });
});

describe('checks', () => {
  test.each(lines`
    .\gradlew.bat test 2>&1 | Select-Object -Last 20
    cd C:\shop; & ".\.venv\Scripts\python.exe" -m pytest tests\test_a.py
    $py = '.venv\Scripts\python.exe'; & $py -m pytest
    $env:CI='1'; NPM.CMD test; if ($LASTEXITCODE -ne 0) { exit 1 }
    Push-Location web; try { npm test } finally { Pop-Location }
    py -3.12 -m pytest
    .\mvnw.cmd -q test
    node_modules\.bin\jest.cmd
    cmd /c "cd /d web && set CI=1&& npm test"
    powershell -NoProfile -ExecutionPolicy Bypass -File .\scripts\Run-Tests.ps1
    .\test.bat
    Invoke-Pester -Path .\tests
    dotnet test \`⏎  --no-build
    $out = npm test 2>&1; $out | select -Last 5
    npm test *> out.log; Get-Content out.log -Tail 20
    npm test | findstr /i FAIL
    Measure-Command { cargo test }
  `)('%j runs tests, and its output is kept', (command) => {
    expect(commandKinds(parse(command))).toEqual(['test']);
    expect(printsFileContent(parse(command))).toBe(false);
  });

  test.each(lines`
    Test-Path tests
    Write-Host "npm test"
    Get-Command pytest
    Get-Content test.ps1
    <# npm test #> Get-Date
  `)('%j runs none', (command) => expect(commandKinds(parse(command))).toEqual(['other']));

  test("the project's own rules hold with either slash", () => {
    const rules = { test: ['./ci/All.cmd', 'tools\\verify.ps1'] };
    for (const command of ['.\\ci\\All.cmd -q', './tools/verify.ps1', 'pwsh tools\\verify.ps1']) {
      expect(commandKinds(parse(command), rules), command).toEqual(['test']);
    }
  });

  test.each([
    ['npm test', 0, '', 'passed'],
    ['npm test | Select-Object -Last 1', 0, 'Tests: 1 failed, 2 passed, 3 total', 'failed'],
    ['npm test; Write-Host "exit $LASTEXITCODE"', 0, 'exit 1', 'failed'],
    ['Start-Process npm test -Wait', 0, '', undefined],
    ['try { npm test } catch { "no" }', 0, '', undefined],
    ['cd web && npm test', 1, "Set-Location: Cannot find path 'C:\\web' because", undefined],
  ])('%j with status %i and %j: %s', (command, exit, output, verdict) => {
    expect(judgeCommand({ segments: parse(command), exit, output }).verdicts?.test).toBe(verdict);
  });
});

describe('privacy', () => {
  test.each(lines`
    Get-Content config\local.json
    gc -Raw -LiteralPath local.json
    type local.json
    (Get-Content local.json -Raw | ConvertFrom-Json).db
    foreach ($f in Get-ChildItem *.txt) { Get-Content $f }
    gci -Recurse | Select-String host
    gci *.json | gc
    sls host .\local.json
    findstr /i host local.json
    Import-Csv people.csv | Format-Table
    [System.IO.File]::ReadAllText("local.json")
    @'⏎print(open('local.json').read())⏎'@ | python -
    Get-ChildItem Env:
    dir env:\ | Where-Object { $_.Name -like '*API*' } | ft
    Get-Item -Path Env:HOST
    cd env:; ls
    [Environment]::GetEnvironmentVariables()
    Get-Variable
    $env:OPENAI_API_KEY
    Write-Host "key: $($env:OPENAI_API_KEY)"
    $k = $env:API_KEY; $k.Substring(0, 20)
    cmd /c set
    cmd /c echo %API_KEY%
    iex 'gc local.json'
    Get-AzKeyVaultSecret -Name db -AsPlainText
    gh.exe auth token
  `)('the output of %j is not kept', (command) => {
    expect(printsFileContent(parse(command))).toBe(true);
  });

  test.each(lines`
    Get-ChildItem src -Recurse
    if ($env:API_KEY) { 'set' } else { 'not set' }
    Get-Content a.txt | Measure-Object -Line
    Get-Content a.txt | Set-Content b.txt
    git status | Select-String modified
  `)('that of %j is', (command) => expect(printsFileContent(parse(command))).toBe(false));

  test('the same holds for PowerShell that Bash starts', () => {
    const encoded = Buffer.from('gci env:', 'utf16le').toString('base64');
    for (const command of [`powershell.exe -c 'gc a'`, `pwsh -enc ${encoded}`, 'cmd //c type a']) {
      expect(printsFileContent(parseCommand(command)), command).toBe(true);
    }
  });

  test.each(lines`
    Set-Content -Path .env -Value 'A=hush','B=hush' -Encoding utf8
    Add-Content .\.env "A=hush"
    @'⏎A=hush⏎'@ | Set-Content .\.env
    "A=hush" >> .env
    echo A=hush | Out-File -Append -FilePath .env
    'A=hush' | Tee-Object .env
    New-Item -Path . -Name .env -Value 'A=hush'
    (Get-Content .env) -replace 'A=.*', 'A=hush' | Set-Content .env
    $c = @"⏎A=hush$x⏎"@⏎$p = Join-Path $PWD '.env'⏎[IO.File]::WriteAllText($p, $c)
    $l = @('A=hush'); $l += 'B=hush'; $l | Out-File .env
    $c = 'hush'; Set-Content .env "A=$c"
    cmd /c echo A=hush > .env
    pwsh -Command "Set-Content .env 'A=hush'"
  `)('what %j writes is withheld, if the file is private', (command) => {
    const stored = withholdWrites(command, parse(command), (path) => path === '.env');
    expect(stored).toContain('[withheld]');
    expect(stored).not.toContain('hush');
    expect(withholdWrites(command, parse(command), () => false)).toBe(command);
  });

  test('of a withheld output, only complaints that quote no file remain', () => {
    const missing = "Get-Content : Cannot find path 'a' because it does not exist.";
    const output = `${missing}\nConvertFrom-Json: Unexpected character in 'hush'\nhush`;
    expect(ownComplaints(parse('gc a, b | ConvertFrom-Json'), output)).toBe(missing);
  });

  test.each(lines`
    backstory.cmd view 1234
    & "$env:APPDATA\npm\backstory.ps1" list
    node C:\tools\dist\backstory.cjs list
    Get-ChildItem .git\backstory
  `)('%j prints our own store', (command) => expect(printsStore(parse(command))).toBe(true));

  test.each(lines`
    backstory purge --matching 'a\b''c'
    'a\b''c' | backstory purge --matching -
    & backstory.cmd purge --matching "a\b'c"
  `)('%j names a text to purge', (command) => {
    expect(textsToPurge(parse(command))).toEqual(["a\\b'c"]);
  });

  test.each(lines`
    $env:DB_PASSWORD="sunflower"; npm test
    \${env:API_TOKEN} = "sunflower"
    ConvertTo-SecureString -AsPlainText -Force -String sunflower
    'sunflower' | ConvertTo-SecureString -AsPlainText -Force
    Set-Item -Path Env:DB_PASSWORD -Value 'sunflower'
    New-Item -Path Env: -Name DB_PASSWORD -Value sunflower
    Invoke-Sqlcmd -Username sa -Password 'sunflower' -Query x
    Publish-Module -NuGetApiKey 'sunflower'
    Set-Secret db 'sunflower'
    'sunflower' | docker login -u me --password-stdin
    Write-Output 'sunflower' | gh secret set DEPLOY
    curl.exe -u me:sunflower https://example.com
    & "C:\Program Files\MySQL\bin\mysql.exe" -u root -psunflower
    sqlcmd -S x \`⏎ -U sa \`⏎ -P sunflower
    cmdkey /add:host /user:me /pass:sunflower
    net use Z: \\host\share sunflower /user:me
    signtool sign /f a.pfx /p sunflower a.exe
  `)('the secret in %j is redacted', (command) => {
    expect(redactBuiltIn(command).replace(/\[REDACTED:[a-z-]+\]/, '…')).toBe(
      command.replace('sunflower', '…'),
    );
  });

  test.each(lines`
    New-LocalUser -Name ada -Password $secure
    Connect-Db -Password (Read-Host -AsSecureString) -TokenFile token.txt
    Get-AzKeyVaultSecret -SecretName database -KeyPath .\keys\a
    The -Password parameter is required.
    Set-Item Env:NODE_ENV production
    net use Z: \\host\share /persistent:yes
  `)('%j has none', (command) => expect(redactBuiltIn(command)).toBe(command));
});

describe('guards', () => {
  const stops = (pattern, text) => {
    const command = inPowerShell(text);
    const clues = cluesOf({ commands: [pattern] });
    return mayBreak(command, '')({ clues }) && readShellAction(command).matches(pattern);
  };

  test.each([
    ['npm install', 'cd web; NPM.cmd install left-pad', 'Write-Host "npm install"'],
    ['npm install', "Start-Process npm -ArgumentList 'install x'", 'Start-Process npm ci'],
    ['npm install', '& "C:\\Program Files\\nodejs\\npm.cmd" install', '# npm install'],
    ['git push --force', 'if ($ok) { git push --force }', 'git commit -m "`"; git push --force"'],
    ['git branch -D', 'Git.exe branch -D x', 'git branch -d x'],
    ['rm -rf', 'Remove-Item dist -Recurse -Force', 'Remove-Item dist -Force'],
    ['rm -rf', 'cmd /c rd /s /q dist', 'Remove-Item dist -Recurse -Force -WhatIf'],
    ['rm -r', 'ri -r dist', 'Remove-Item -Force dist'],
    ['Remove-Item -Recurse', 'del -rec dist', 'del dist -Recurse:$false'],
    ['remove-item -recurse', 'Remove-Item -Recurse dist', 'Get-ChildItem -Recurse'],
    ['./gradlew publish', '.\\gradlew.bat publish', '.\\gradlew.bat test'],
    ['scripts/Deploy.ps1', '.\\scripts\\deploy.ps1 -Stage prod', 'gc scripts\\Deploy.ps1'],
    ['scripts\\deploy.ps1', 'pwsh -File ./scripts/deploy.ps1', './other/deploy.ps1'],
    ['curl -X DELETE', 'irm -Method Delete $url', 'irm $url'],
  ])('%j stops %j, and not %j', (pattern, stopped, allowed) => {
    expect([stops(pattern, stopped), stops(pattern, allowed)]).toEqual([true, false]);
  });
});

test('no text makes the reader throw, or withhold anything from public files', () => {
  const pieces = lines`Set-Content a ( ) { } @{ $x = | ; ' " @'⏎ ⏎'@ \` , > & if foreach [IO.File]::Delete(`;
  const word = fc.constantFrom(...pieces[0].split(' '), ' ');
  const property = fc.property(fc.array(word, { maxLength: 20 }), (words) => {
    const command = words.join('');
    expect(withholdWrites(command, parse(command), () => false)).toBe(command);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
