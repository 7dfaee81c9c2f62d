"""Usage: python export-baskets.py DIR DATA_DIR. Writes the benchmark's basket files from the public data, with integer items."""
import csv
import os
import shutil
import sys
from collections import defaultdict
from pathlib import Path

data_directory = Path(sys.argv[2])
os.makedirs(sys.argv[1], exist_ok=True)


def read_long_form(path: str, id_column: str, item_column: str) -> list[list[str]]:
    baskets = defaultdict(list)
    for row in csv.DictReader(open(data_directory / path)):
        if row[item_column] != "NONE":
            baskets[row[id_column]].append(row[item_column])
    return list(baskets.values())


def read_one_hot(lines: list[str], columns: slice, present: str) -> list[list[str]]:
    return [[str(index) for index, cell in enumerate(row[columns]) if cell == present] for row in csv.reader(lines)]


sources = {
    "bakery": read_long_form("long/BreadBasket_DMS.csv", "Transaction", "Item"),
    "market": csv.reader(open(data_directory / "basket/Market_Basket_Optimisation.csv")),
    "members": read_long_form("long/Groceries_dataset.csv", "Member_number", "itemDescription"),
    "online-retail": read_long_form("long/online-retail-2010-12-01.csv", "InvoiceNo", "StockCode"),
    "cosmetics": read_one_hot((data_directory / "onehot/Cosmetics.csv").read_text().splitlines()[1:], slice(1, None), "1"),
    "supermarket": read_one_hot((data_directory / "arff/supermarket.arff").read_text().split("@data")[1].split(), slice(-1), "t"),
}
for name, baskets in sources.items():
    item_ids = {}
    with open(f"{sys.argv[1]}/{name}.dat", "w") as output:
        for basket in baskets:
            print(*(item_ids.setdefault(item.strip(), len(item_ids) + 1) for item in basket), file=output)
fimi_paths = {
    "groceries": "fimi/groceries.dat",
    "retail": "fimi/retail.dat",
    "quest-t10": "fimi/T10I4D100K.dat",
    "quest-t5": "paper/quest-t5i2d10k.dat",
}
for name, path in fimi_paths.items():
    shutil.copyfile(data_directory / path, f"{sys.argv[1]}/{name}.dat")
