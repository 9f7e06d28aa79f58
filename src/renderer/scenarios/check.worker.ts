// Validates off the page's thread, since a large sweep takes seconds.
import { check } from './preview';

self.onmessage = ({ data }: MessageEvent<Parameters<typeof check>>) => self.postMessage(check(...data));
