import { SaxesParser } from 'saxes';
import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { InputError } from '../../core/errors.js';
import { IntList } from '../../core/typed-arrays.js';
import type { Condition } from '../../data/condition.js';
import { normalizeLabel } from '../../data/names.js';
import { EMPTY_SIDE, SidesBuilder } from '../../rules/sides.js';
import { createLocation, prefixDiagnostic } from '../source.js';
import type { TextFile } from '../text.js';
import type { ParsedRules } from './assemble.js';
import { type FileHeader, getExtraColumnName, parseHeader } from './header.js';
import { parseCondition } from './labels.js';
import type { RatioStatistic } from './statistics.js';
import { parseNumberCell } from './statistics.js';

type Attributes = Record<string, string | undefined>;

interface Itemset {
  side: number;
  support: number;
}

/** The names that R's pmml package has given itself. It escapes `&`, `<` and `>` in item values twice. */
const R_APPLICATION = /^(?:R PMML Generator|SoftwareAG PMML Generator|Rattle\/PMML)/;
const unescapeMarkup = (text: string) => text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');

/** Builds rules from the elements of an association model, which occur in the order items, itemsets, rules. */
class ModelReader {
  private readonly throwError: (diagnostic: Diagnostic) => never;
  private header?: FileHeader;
  private model?: Attributes;
  private isEscapedTwice = false;
  private readonly sides = new SidesBuilder();
  private readonly items = new Map<string | undefined, { condition: Condition; id?: number }>();
  private readonly itemsets = new Map<string | undefined, Itemset>();
  private item?: { condition: Condition };
  private itemset: Itemset = { side: EMPTY_SIDE, support: Number.NaN };
  private readonly antecedent = new IntList();
  private readonly consequent = new IntList();
  private readonly columns: Record<RatioStatistic, number[]> = {
    support: [],
    antecedentSupport: [],
    consequentSupport: [],
    confidence: [],
    lift: [],
  };
  /** The values of each extra, by its original name. */
  private readonly extras = new Map<string, number[]>();
  private readonly extrasByColumn = new Map<string | undefined, number[]>();

  constructor(throwError: (diagnostic: Diagnostic) => never) {
    this.throwError = throwError;
  }

  readElement(element: string, parent: string | undefined, attributes: Attributes): void {
    if (element === 'Extension') this.readExtension(parent, attributes);
    else if (element === 'Application') this.isEscapedTwice = R_APPLICATION.test(attributes.name ?? '');
    else if (element === 'ItemRef' && parent === 'Itemset') this.addToItemset(attributes.itemRef);
    else if (element === 'AssociationModel') {
      if (this.model)
        this.throwError(
          createDiagnostic('pmml-several-models', 'there is a second association model. Keep one per file.'),
        );
      this.model = attributes;
    } else if (parent !== 'AssociationModel') return;
    else if (element === 'AssociationRule') this.addRule(attributes);
    else if (element === 'Itemset') {
      this.itemset = { side: EMPTY_SIDE, support: this.parseNumberAttribute(attributes, 'support') };
      this.registerEntry(this.itemsets, attributes.id, this.itemset);
    } else if (element === 'Item') {
      const {
        field,
        category,
        value = this.throwError(createDiagnostic('pmml-missing-value', 'an Item has no value attribute.')),
      } = attributes;
      const isColumnValue = field !== undefined && category !== undefined;
      this.item = {
        condition: isColumnValue
          ? { kind: 'equals', column: field, value: category }
          : {
              kind: 'item',
              name: this.header ? value : normalizeLabel(this.isEscapedTwice ? unescapeMarkup(value) : value),
            },
      };
      this.registerEntry(this.items, attributes.id, this.item);
    }
  }

  finish(): ParsedRules {
    const { header, model, columns, sides, extras } = this;
    if (!model)
      throw new InputError(
        'pmml-no-model',
        'The file contains no AssociationModel. Other PMML model types are not supported.',
      );
    const n = this.parseNumberAttribute(model, 'numberOfTransactions') || undefined;
    const size = this.antecedent.length;
    for (const values of extras.values()) this.padValues(values, size);
    return {
      format: 'pmml',
      header,
      statistics: { size, columns, n, getLocation: (rule) => createLocation('Rule', rule + 1) },
      sides,
      antecedent: this.antecedent.view(),
      consequent: this.consequent.view(),
      extras,
      notes: [],
    };
  }

  private parseNumberAttribute(attributes: Attributes, name: string): number {
    return (
      parseNumberCell(attributes[name]) ??
      this.throwError(
        createDiagnostic('invalid-number', '{name} must be a number; got {value}.', {
          name: { literal: name },
          value: attributes[name] ?? '',
        }),
      )
    );
  }

  private registerEntry<Entry>(entries: Map<string | undefined, Entry>, id: string | undefined, entry: Entry): void {
    if (id === undefined || entries.has(id))
      this.throwError(
        createDiagnostic('pmml-invalid-id', 'each Item and each Itemset needs a unique id; got {id}.', {
          id: id ?? '',
        }),
      );
    entries.set(id, entry);
  }

  private getEntry<Entry>(entries: Map<string | undefined, Entry>, id: string | undefined, kind: string): Entry {
    return (
      entries.get(id) ??
      this.throwError(
        createDiagnostic('pmml-unknown-id', 'there is no {kind} with the id {id}. Export the model again.', {
          kind: { literal: kind },
          id: id ?? '',
        }),
      )
    );
  }

  private addToItemset(itemRef: string | undefined): void {
    const item = this.getEntry(this.items, itemRef, 'item');
    item.id ??= this.sides.internCondition(item.condition);
    this.itemset.side = this.sides.extend(this.itemset.side, item.id);
  }

  private addRule(attributes: Attributes): void {
    const { columns } = this;
    for (const name of ['antecedent', 'consequent'] as const) {
      const { side, support } = this.getEntry(this.itemsets, attributes[name], 'itemset');
      this[name].push(side);
      columns[`${name}Support`].push(support);
    }
    for (const name of ['support', 'confidence', 'lift'] as const)
      columns[name].push(this.parseNumberAttribute(attributes, name));
  }

  private padValues(values: number[], length: number): void {
    while (values.length < length) values.push(Number.NaN);
  }

  private readExtension(parent: string | undefined, attributes: Attributes): void {
    const { extender, name, value = '' } = attributes;
    if (parent === 'AssociationRule') {
      const values = this.extrasByColumn.get(name);
      if (!values) return;
      this.padValues(values, this.antecedent.length);
      values[this.antecedent.length - 1] = this.parseNumberAttribute(attributes, 'value');
    } else if (extender === 'rulescope' && parent === 'Item' && name === 'condition' && this.item) {
      this.item.condition = parseCondition(value, this.header?.labels);
    } else if (extender === 'rulescope' && parent === 'Header' && name === 'header') {
      this.header = parseHeader(value);
      for (const extra of this.header.extras) {
        const values: number[] = [];
        this.extras.set(extra, values);
        // A measure with the same name precedes the extra, which overwrites it.
        this.extrasByColumn.set(extra, values).set(getExtraColumnName(extra), values);
      }
    }
  }
}

/** Parses the rules of a PMML association model of any version. */
export async function parsePmmlRules(text: TextFile): Promise<ParsedRules> {
  const parser = new SaxesParser();
  const throwError = (diagnostic: Diagnostic): never => {
    throw new InputError(prefixDiagnostic(diagnostic, 'location', createLocation('Line', parser.line)));
  };
  const reader = new ModelReader(throwError);
  const path: string[] = [];
  parser.on('error', ({ message }) =>
    throwError(
      createDiagnostic('invalid-xml', 'the XML is not well-formed ({reason}). Export it again.', {
        reason: message.replace(/^\S+ |\.$/g, ''),
      }),
    ),
  );
  parser.on('opentag', ({ name, attributes }) => {
    const element = name.slice(name.indexOf(':') + 1);
    reader.readElement(element, path.at(-1), attributes as Attributes);
    path.push(element);
  });
  parser.on('closetag', () => path.pop());
  for await (const chunk of text.chunks) parser.write(chunk);
  parser.close();
  return reader.finish();
}
