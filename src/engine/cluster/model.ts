import type { Model } from '../model';
import { Population } from '../recording/population';
import { checkCluster } from './check';
import { Cluster } from './cluster';
import { type ClusterOptions, clusterOptions } from './options';
import { outlineCluster } from './outline';

export const clusterModel: Model<ClusterOptions> = {
  schema: clusterOptions,
  check: checkCluster,
  outline: outlineCluster,
  nodes: ({ nodes }) => new Population(nodes),
  start: (options, context) => new Cluster(options, context),
};
