/** Spreads keys over so many buckets, the same way in every run. */
export function bucketOf(key: string, buckets: number): number {
  let hash = 0;
  for (let at = 0; at < key.length; at++) hash = (hash * 31 + key.charCodeAt(at)) % buckets;
  return hash;
}
