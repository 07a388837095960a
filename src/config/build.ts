declare const BUILD_ID: string | undefined;

/** The version and a hash of the source. What one build has cached, another derives again. */
export const BUILD = typeof BUILD_ID === 'string' ? BUILD_ID : 'unbundled';
