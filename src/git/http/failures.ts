import { BackstoryError } from '../../base/errors.js';

/** The remote answered, but did not give usable objects. It may still give others. */
export class NotServed extends BackstoryError {
  override name = 'NotServed';
}

export class TooLarge extends BackstoryError {
  override name = 'TooLarge';

  constructor(url: string) {
    super(
      `${url} sent more data than the remote reader may hold.`,
      'Read it from a clone: backstory sync. In the library, raise maxBytes.',
    );
  }
}
