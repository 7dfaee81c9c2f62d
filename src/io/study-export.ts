import { createArgumentError } from '../core/options.js';
import { escapeXml } from '../core/text.js';
import type { Graph, Matrix } from '../study/clustering/graph.js';
import { formatCsvLine } from './tabular/csv-line.js';

const GRAPHML_VERSION = 1;

/** The graphs of a study or a comparison. Omit one to export only the other. */
export interface Graphs {
  correlated?: Graph;
  uncorrelated?: Graph;
  /** Provides the node labels. */
  measures?: readonly { id: string; name: string }[];
}

const formatKey = (domain: string, name: string, type: string) =>
  `<key id="${name}" for="${domain}" attr.name="${name}" attr.type="${type}"/>`;
const formatData = (name: string, value: string | number | boolean) =>
  `<data key="${name}">${escapeXml(String(value))}</data>`;

/** Returns the graphs as one GraphML graph, since most programs read only the first. Edges have a `relation`. */
export function graphml(source: Graphs): string {
  const graphs = (['correlated', 'uncorrelated'] as const).flatMap((kind) => {
    const graph = source?.[kind];
    return graph ? [{ kind, ...graph }] : [];
  });
  if (graphs.length === 0 || !graphs.every(({ edges, clusters }) => Array.isArray(edges) && Array.isArray(clusters))) {
    throw createArgumentError('source', 'a study or a comparison, with a correlated or an uncorrelated graph', source);
  }
  const names = new Map(source.measures?.map(({ id, name }) => [id, name]));
  const formatNode = (id: string) => {
    const clusterData = graphs.flatMap(({ kind, clusters, representatives }) => [
      formatData(`${kind}Cluster`, clusters.findIndex((members) => members.includes(id)) + 1),
      formatData(`${kind}Representative`, representatives.includes(id)),
    ]);
    return `<node id="${escapeXml(id)}">${formatData('label', names.get(id) ?? id)}${clusterData.join('')}</node>`;
  };
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
    formatKey('graph', 'rulescope', 'int'),
    formatKey('node', 'label', 'string'),
    formatKey('edge', 'relation', 'string'),
    formatKey('edge', 'rho', 'double'),
    ...graphs.flatMap(({ kind }) => [
      formatKey('graph', `${kind}Threshold`, 'double'),
      formatKey('node', `${kind}Cluster`, 'int'),
      formatKey('node', `${kind}Representative`, 'boolean'),
    ]),
    '<graph id="measures" edgedefault="undirected">',
    formatData('rulescope', GRAPHML_VERSION),
    ...graphs.map(({ kind, threshold }) => formatData(`${kind}Threshold`, threshold)),
    ...[...new Set(graphs.flatMap(({ clusters }) => clusters.flat()))].map(formatNode),
    ...graphs.flatMap(({ kind, edges }) =>
      edges.map(
        ([a, b, rho]) =>
          `<edge source="${escapeXml(a)}" target="${escapeXml(b)}">${formatData('relation', kind)}${formatData('rho', rho)}</edge>`,
      ),
    ),
    '</graph>',
    '</graphml>',
  ];
  return `${lines.join('\n')}\n`;
}

/** Returns a correlation matrix as CSV, with measure ids as row and column headers. NaN is an empty cell. */
export function correlationCsv(correlation: Matrix): string {
  if (!Array.isArray(correlation?.measures) || !Array.isArray(correlation.matrix)) {
    throw createArgumentError('correlation', 'a correlation matrix, such as study.correlation', correlation);
  }
  const { measures, matrix } = correlation;
  const rows = matrix.map((row, index) => [measures[index], ...row.map((rho) => (Number.isNaN(rho) ? '' : rho))]);
  return [['measure', ...measures], ...rows].map(formatCsvLine).join('');
}
