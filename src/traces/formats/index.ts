// A file's format is detected from its content, since its name may say nothing. In each list, the first match wins.
import type { Dialect, LineFormat } from '../table';
import { aws } from './aws';
import { caddy } from './caddy';
import { combined } from './combined';
import { envoy, envoyText } from './envoy';
import { gatling } from './gatling';
import { haproxy } from './haproxy';
import { jmeter } from './jmeter';
import { dockerJsonLines, jsonLines } from './json-lines';
import { k6 } from './k6';
import { kong } from './kong';
import { heroku, logfmt } from './logfmt';
import { ltsv } from './ltsv';
import { apacheLabels, nginx } from './nginx';
import { swf } from './swf';
import { traefik, traefikText } from './traefik';
import { vegeta } from './vegeta';
import { w3c } from './w3c';

/** What none of them knows is read as CSV. */
export const LINE_FORMATS: LineFormat[] = [
  w3c,
  haproxy,
  envoyText,
  aws,
  traefikText,
  combined,
  gatling,
  ltsv,
  dockerJsonLines,
  jsonLines,
  swf,
  logfmt,
];

export const DIALECTS: Dialect[] = [envoy, traefik, caddy, k6, jmeter, vegeta, kong, heroku, nginx, apacheLabels];
