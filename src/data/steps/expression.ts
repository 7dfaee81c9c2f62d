import { UsageError } from '../../core/errors.js';

type Operator = '+' | '-' | '*' | '/';

/** A constant, the name of a column, or an operation. */
export type Expression = number | string | { operator: Operator; left: Expression; right: Expression };

/** Bounds the depth of the recursion. */
const MAX_TOKEN_COUNT = 500;
/** A number, a quoted name, a symbol, or a name, which may contain spaces. Any other character is invalid. */
const TOKEN =
  /\s*(?:((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(?=\s*(?:[-+*/()]|$))|"([^"]+)"|`([^`]+)`|\[([^\]]+)\]|([-+*/()])|([^-+*/()"`[\]]+))/giy;

const OPERATIONS: Record<Operator, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
};

/** Parses arithmetic on columns and numbers. Returns undefined if `text` is malformed. */
export function parseExpression(text: string): Expression | undefined {
  const matches = [...text.trim().matchAll(TOKEN)];
  const length = matches.reduce((sum, [match]) => sum + match.length, 0);
  if (length < text.trim().length || matches.length > MAX_TOKEN_COUNT) return undefined;
  let index = 0;
  const acceptSymbol = (symbols: string): string | undefined =>
    symbols.includes(matches[index]?.[5] ?? '?') ? matches[index++][5] : undefined;

  function parseOperand(): Expression | undefined {
    if (acceptSymbol('(')) {
      const inner = parseSum();
      return acceptSymbol(')') && inner;
    }
    if (acceptSymbol('-')) {
      const right = parseOperand();
      return right === undefined ? undefined : { operator: '-', left: 0, right };
    }
    const [, number, doubleQuoted, backquoted, bracketed, , name] = matches[index++] ?? [];
    return number === undefined ? (doubleQuoted ?? backquoted ?? bracketed ?? name?.trim()) : Number(number);
  }
  function parseChain(operators: string, parseTerm: () => Expression | undefined): Expression | undefined {
    let left = parseTerm();
    for (let operator = acceptSymbol(operators); operator && left !== undefined; operator = acceptSymbol(operators)) {
      const right = parseTerm();
      left = right === undefined ? undefined : { operator: operator as Operator, left, right };
    }
    return left;
  }
  const parseSum = () => parseChain('+-', () => parseChain('*/', parseOperand));

  const expression = parseSum();
  return index === matches.length ? expression : undefined;
}

export function createExpressionError(text: string): UsageError {
  return new UsageError(
    'invalid-expression',
    '{@value} must be columns and numbers joined by + - * / and parentheses, such as "Quantity*UnitPrice"; got {text}. Write a name with such a character as [Price (EUR)].',
    { text },
  );
}

export function listExpressionColumns(expression: Expression | undefined): string[] {
  if (typeof expression === 'string') return [expression];
  return typeof expression === 'object' ? [expression.left, expression.right].flatMap(listExpressionColumns) : [];
}

/** Returns a function that evaluates `expression` on a row. `compileColumn` returns that function for a column. */
export function compileExpression(
  expression: Expression,
  compileColumn: (column: string) => (row: number) => number,
): (row: number) => number {
  if (typeof expression === 'number') return () => expression;
  if (typeof expression === 'string') return compileColumn(expression);
  const operate = OPERATIONS[expression.operator];
  const [getLeft, getRight] = [expression.left, expression.right].map((side) => compileExpression(side, compileColumn));
  return (row) => operate(getLeft(row), getRight(row));
}
