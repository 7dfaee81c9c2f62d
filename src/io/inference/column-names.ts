// Heuristics on column names. Callers combine them with checks of the values.

/** `InvoiceNo` → `invoice no`, `Trans. #` → `trans #`. */
function splitWords(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[\s_.:-]+/g, ' ')
    .trim();
}

const KEY_WORDS = '(?:id|no|nr|num|number|nummer|code|key|ref|#)';

/** Returns a predicate that matches `nouns` with an optional suffix, and the ambiguous `suffixedNouns` only with one. */
function createNameMatcher(nouns: string, suffixes = KEY_WORDS, suffixedNouns = nouns): (name: string) => boolean {
  let pattern: RegExp | undefined;
  return (name) => {
    pattern ??= new RegExp(`^(?:${KEY_WORDS} ?)?(?:${nouns})s?(?: ?${suffixes})?$|^(?:${suffixedNouns}) ?${suffixes}$`);
    return pattern.test(splitWords(name));
  };
}

export const isBasketColumnName = createNameMatcher(
  'transaction|trans|txn|trx|tid|invoice|order|sales order|basket|receipt|' +
    'beleg|bestellung|bestell|rechnung|commande|facture|panier|pedido|factura|ordine',
  KEY_WORDS,
  'ticket|bill|cart|session|visit|purchase|sale|bon|tx',
);

export const isCustomerColumnName = createNameMatcher(
  'id|customer|cust|member|user|card|client|account|patient|student|household|visitor|kunde|kunden|cliente',
);

export const isItemColumnName = createNameMatcher(
  'item|product|prod|article|sku|stock ?code|description|good|movie|artikel|produkt|produit|producto|produto|prodotto',
  `(?:${KEY_WORDS}|name|description|desc|title|list|purchased|bought)`,
);

/** `items`, `product list`, `basket`. */
export const isItemListColumnName = (name: string): boolean =>
  /^(?:basket|cart|itemset|transaction)s?$/i.test(name) ||
  (/(?:s|list|purchased|bought)$/i.test(name) && isItemColumnName(name));

export const isQuantityColumnName = createNameMatcher(
  'quantity|qty|unit|menge|anzahl|quantité|cantidad',
  '(?:ordered|sold)',
);

export const isCountColumnName = (name: string): boolean => /^(?:freq|frequency|counts?|n|cases|anzahl)$/i.test(name);

export const isDateColumnName = (name: string): boolean =>
  /(?:^| )(?:date|day|datum|fecha|datetime|timestamp)$/.test(splitWords(name));

export const isRowNumberColumnName = (name: string): boolean =>
  /^(?:|#|unnamed 0|index level 0|index|idx|(?:row|s|sl|sr|serial|record) ?(?:no|num|number|id|names?)|row|no|nr|(?:uu|gu)?id)$/.test(
    splitWords(name),
  );

/** `id`, `store_id`, `PassengerId`, `Invoice`, `order no`. */
export const isIdColumnName = (name: string): boolean =>
  isRowNumberColumnName(name) ||
  isBasketColumnName(name) ||
  isCustomerColumnName(name) ||
  /(?:^id | (?:id|uuid|key)$)/.test(splitWords(name));

/** Returns whether `name` implies that the numbers of its column are codes. */
export const isCodeColumnName = (name: string): boolean =>
  /^id | (?:id|code)$|^(?:id|zip|zipcode|postcode|sku)$/.test(splitWords(name));

export const isTotalLabel = (name: string): boolean => /^(?:grand |sub-?)?(?:totals?|sum):?$/i.test(name);

export const getDefaultColumnName = (index: number): string => `column${index + 1}`;
