import { describe, expect, it } from 'vitest';
import { mine, readSource, sourceOf } from '../../../src/index.js';

const TABLE = `key,country,amount,day,time,code,member
a,France,5,2024-06-30 23:59:00,08:15,007,1.0
b,Spain,-2,2024-07-01 00:00:00,12:00,7,2.0
c,France,10.5,2024-07-01 18:30:00,12:01,X1,
d,,,2024-07-06 09:00:00,19:45,7,1.0
e,"Korea, South",5,2025-01-01 10:00:00,07:00,8,3.0
`;

const readText = (text, options) => readSource(sourceOf('data.csv', text), options);

async function listKeys(filter, options = {}) {
  const { columns } = await readText(TABLE, { shape: 'table', categorical: 'key,code', filter, ...options });
  return Array.from(columns[0].codes, (code) => columns[0].categories[code]).join('');
}

describe('filter', () => {
  it.each([
    ['country=France', 'ac'],
    ['COUNTRY == france', 'ac'],
    ['country!=France', 'bde'],
    ['country=France|Spain', 'abc'],
    ['country!=France|Spain', 'de'],
    ['country=Korea\\, South', 'e'],
    ['country=', 'd'],
    ['amount!=', 'abce'],
    ['amount>0', 'ace'],
    ['amount<=5', 'abe'],
    ['amount=5.0', 'ae'],
    ['amount>0,country=France,amount<10', 'a'],
    ['code=7', 'bd'],
    ['code=007', 'a'],
    ['member=1', 'ad'],
    ['day>=2024-07-01', 'bcde'],
    ['day=2024-07-01', 'bc'],
    ['day<=2024-07-01', 'abc'],
    ['day>2024-07-01', 'de'],
    ['day=2024-07', 'bcd'],
    ['day<2025', 'abcd'],
    ['day<2024-07-01 18:30', 'ab'],
    ['day>=6 July 2024', 'de'],
    ['time>12:00', 'cd'],
    ['weekday(day)=Sat|Sunday', 'ad'],
    ['weekend(day)=no', 'bce'],
    ['hour(time)>=12', 'bcd'],
    ['quarter(day)=Q3,month(day)=7,year(day)=2024', 'bcd'],
  ])('%s keeps the rows %s', async (filter, expected) => {
    expect(await listKeys(filter)).toBe(expected);
  });

  it('tests a column that is ignored', async () => {
    expect(await listKeys('country=Spain', { ignoreColumns: 'country' })).toBe('b');
  });

  it.each([
    ['country', 'invalid-filter'],
    ['amount=>5', 'invalid-filter'],
    ['amount>', 'invalid-filter'],
    ['region=North', 'unknown-name'],
    ['country>France', 'invalid-filter-operand'],
    ['country>5', 'non-numeric-column'],
    ['day>soon', 'invalid-filter-operand'],
    ['day>01/02/2024', 'invalid-filter-operand'],
    ['weekday(day)=Someday', 'invalid-filter-operand'],
    ['country=Frnace', 'filter-excludes-all'],
    ['country=France,country=Spain', 'filter-excludes-all'],
  ])('rejects %s', async (filter, code) => {
    await expect(listKeys(filter)).rejects.toMatchObject({ code });
  });

  it('removes lines before grouping, and the baskets and items that have none left', async () => {
    const text = 'order,item,price\n1,tea,2\n1,bag,0\n2,bag,0\n3,tea,2\n3,jam,3\n';
    const data = await readText(text, { id: 'order', item: 'item', filter: 'price>0' });
    expect(data.conditions.map(({ name }) => name)).toEqual(['tea', 'jam']);
    expect([[...data.offsets], data.load.rows]).toEqual([[0, 1, 3], 2]);
    expect(Array.from(data.ids[0].codes, (code) => data.ids[0].categories[code])).toEqual(['1', '3']);
  });

  it('combines with the filter that the data was read with', async () => {
    const data = await readText(TABLE, { shape: 'table', categorical: 'code', filter: 'amount>0' });
    const rules = await mine(data, { filter: 'country=France', minCount: 2 });
    expect([rules.n, rules.info.steps.filter]).toEqual([2, ['amount>0', 'country=France']]);
  });

  it('applies to the data of a function that ignores its options', async () => {
    const load = () => readText(TABLE, { shape: 'table', categorical: 'code', derive: 'year(day)' });
    expect((await mine(load, { filter: 'country=France' })).n).toBe(2);
  });

  it('says to pass it when reading, if the column was not read', async () => {
    const data = await readText('order,item,shop\n1,tea,a\n1,jam,b\n', { id: 'order', item: 'item' });
    await expect(mine(data, { filter: 'shop=a' })).rejects.toThrow(/pass filter when reading/i);
  });
});
