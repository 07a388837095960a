import { Option } from 'clipanion';
import { Output } from '../../../render/output.js';
import { byteSize } from '../../../render/values.js';
import { BackstoryCommand, CATEGORY } from '../../command.js';

const installer = () => import('../../../search/local-model/install.js');

export class EmbeddingsInstallCommand extends BackstoryCommand {
  static override paths = [['embeddings', 'install']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.setUp,
    description: 'Download a model, so that search and recall also go by meaning',
    details: `
      It then works offline, in all your repositories. The default model knows some 50 languages.
      It is a download of 394 MB from Hugging Face, or from HF_ENDPOINT, and takes 103 MB on disk.`,
    examples: [
      ['The default model', 'backstory embeddings install'],
      [
        'A smaller one, for English',
        'backstory embeddings install sentence-transformers/all-MiniLM-L6-v2',
      ],
      [
        'A folder with model.safetensors and tokenizer.json',
        'backstory embeddings install ./model',
      ],
    ],
  });

  model = Option.String({ name: 'model|folder', required: false });

  protected async run(): Promise<void> {
    const installed = await installWithProgress(this.model, this.directory, this.context.err);
    this.report(installed, () => [
      `Installed ${installed.model} in ${installed.path} (${byteSize(installed.bytes)}).`,
      'Search and recall now also go by meaning. To undo this: backstory embeddings off',
    ]);
  }
}

export class EmbeddingsOffCommand extends BackstoryCommand {
  static override paths = [['embeddings', 'off']];
  static override usage = BackstoryCommand.Usage({
    category: CATEGORY.setUp,
    description: 'Remove the installed model',
    details: 'An endpoint that your settings name as embeddings.url stays in use.',
    examples: [['Go by words alone again', 'backstory embeddings off']],
  });

  dryRun = Option.Boolean('--dry-run', false, { description: 'Only say what would be removed' });

  protected async run(): Promise<void> {
    const { dryRun } = this;
    const removed = (await installer()).removeModel({ dryRun });
    this.report({ removed, dryRun }, () => [
      removed ? `${dryRun ? 'Would remove' : 'Removed'} ${removed}.` : 'No model is installed.',
      'If your settings name an endpoint as embeddings.url, that stays in use.',
    ]);
  }
}

/** Without a name, the default model. */
export async function installWithProgress(model: string | undefined, cwd: string, err: Output) {
  const { usualWords } = await import('../../../memory/recall/vocabulary.js');
  return (await installer()).installModel(model, {
    cwd,
    usualWords: usualWords(),
    onProgress: ({ done, total }) =>
      err.progress(
        done < total ? `Reading ${byteSize(done)} of ${byteSize(total)}` : 'Compiling the model… ',
      ),
  });
}
