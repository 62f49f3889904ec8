/* From bytes to fields: separators, quotes, line ends and encodings. */
#include "worker/support/text_cases.h"

#define TABLE "a VARCHAR, b BIGINT = x|1 / y|2"
#define TEN_PAIRS "1,5\n2,5\n3,5\n4,5\n5,5\n6,5\n7,5\n8,5\n9,5\n10,5\n"

static const TextCase cases[] = {
    {"semicolons", "a;b\nx;1\ny;2\n", TABLE},
    {"tabs", "a\tb\nx\t1\ny\t2\n", TABLE},
    {"pipes", "a|b\nx|1\ny|2\n", TABLE},
    {"a space after each comma", "a, b\n1, x\n2, \"y, z\"\n", "a BIGINT, b VARCHAR = 1|x / 2|y, z"},
    {"columns padded with spaces", "a   | b  \nx   | 1  \ny   | 2  \n", TABLE},
    {"a line that names the separator", "sep=:\na:b\nx:1\ny:2\n", TABLE},
    {"spaces between values", "a  b c\nx  1 2\ny 10 3\n",
     "a VARCHAR, b BIGINT, c BIGINT = x|1|2 / y|10|3 # separator"},
    {"spaces as R writes them", "\"a\" \"b\"\n\"Fiat 128\" \"x\" 1\n\"Valiant\" \"y\" 2\n",
     "column_1 VARCHAR, a VARCHAR, b BIGINT = Fiat 128|x|1 / Valiant|y|2 # header_short separator"},
    {"two whole numbers under a title", "Sales\n\nid,n\n" TEN_PAIRS TEN_PAIRS TEN_PAIRS,
     "id BIGINT, n BIGINT = 1|5 # title_rows", "range=1:4"},
    {"whole rows in quotes", "\"a,b\"\n\"x,1\"\n", "a,b VARCHAR = x,1 # separator"},
    {"spaces inside one value", "start time\n2025-01-31 09:00\n2025-02-01 10:00\n",
     "start time TIMESTAMP = 2025-01-31T09:00:00 / 2025-02-01T10:00:00"},
    {"spaces inside words", "full name\nAnn Lee\nBo Ek\n", "full name VARCHAR = Ann Lee / Bo Ek"},
    {"the key separator", "a  b\nx 1\ny   2\n", TABLE, "separator=space"},
    {"spaces around rows of spaces", "  a  b \n  x  1 \n  y  2 \n", TABLE, "separator=space"},
    {"a separator of none", "a,b\nx,1\n", "a,b VARCHAR = x,1", "separator=none"},
    {"commas in fields between semicolons", "a;b\nx, y, z;1\nv, w, u;2\n",
     "a VARCHAR, b BIGINT = x, y, z|1 / v, w, u|2"},
    {"commas in names and numbers", "size, cm;mass, kg\n1,5;2,5\n3,5;4,5\n",
     "size, cm DECIMAL(24,6), mass, kg DECIMAL(24,6) = 1.5|2.5 / 3.5|4.5"},
    {"pipes in fields between commas", "a,b\nx|y|z,1\nv|w|u,2\n",
     "a VARCHAR, b BIGINT = x|y|z|1 / v|w|u|2"},
    {"one column of sentences", "note\nWell, yes\nNo\nSo, so\n",
     "note VARCHAR = Well, yes / No / So, so"},
    {"one column of lists", "tags\nx;y\nz\nv;w;u\nt\n",
     "tags VARCHAR = x;y / z / v;w;u / t # header_assumed"},
    {"a wrong separator key", "a\n", "input/invalid: separator cannot be \"ab\"", "separator=ab"},

    {"CRLF", "a,b\r\nx,1\r\ny,2\r\n", TABLE},
    {"CR", "a,b\rx,1\ry,2\r", TABLE},
    {"mixed line ends, and none at the end", "a,b\r\nx,1\ny,2", TABLE},
    {"CR CR LF", "a,b\r\r\nx,1\r\r\ny,2\r\r\n", TABLE " # blank_rows"},

    {"quotes hold anything", "a,b\n\"x,\"\"y\"\"\r\n\nz\",\"1\"\n",
     "a VARCHAR, b BIGINT = x,\"y\"\r\n\nz|1"},
    {"empty quotes are NULL", "a,b\n\"\",1\nx,\"\"\n", "a VARCHAR, b BIGINT = NULL|1 / x|NULL"},
    {"a quote inside a field is text", "a,b\n5\" nail,1\n2\" pin,2\n",
     "a VARCHAR, b BIGINT = 5\" nail|1 / 2\" pin|2"},
    {"quotes with backslashes", "a,b\n\"say \\\"x\\\", y\",1\n",
     "a VARCHAR, b BIGINT = say \"x\", y|1"},
    {"a path ends in a backslash", "a,b\n\"C:\\\",1\n", "a VARCHAR, b BIGINT = C:\\|1"},
    {"an open quote swallows no row", "a,b\n\"x,1\ny,2\n",
     "a VARCHAR, b BIGINT = \"x|1 / y|2 # stray_quote"},
    {"an open quote takes no later one", "a,b\n\"x,1\n\"y\",2\n",
     "a VARCHAR, b BIGINT = \"x|1 / y|2 # stray_quote"},
    {"apostrophes are text", "a,b\n'tis,1\nsirs',2\n", "a VARCHAR, b BIGINT = 'tis|1 / sirs'|2"},
    {"single quotes", "a,b\n'x',1\n'y',2\n", TABLE},
    {"single quotes around everything", "'a';'b'\n'x';'1'\n'y';'2'\n", TABLE},
    {"single quotes where they are needed", "a,b\n'x, y',1\nz,2\nv,3\n",
     "a VARCHAR, b BIGINT = x, y|1 / z|2 / v|3"},
    {"apostrophes inside single quotes", "a,b\n'O''Neil',1\n'l'eau',2\n'say \"x\"',3\n'a\nb',4\n",
     "a VARCHAR, b BIGINT = O'Neil|1 / l'eau|2 / say \"x\"|3 / a\nb|4"},
    {"single quotes with backslashes", "a,b\n'O\\'Neil',1\n'y',2\n",
     "a VARCHAR, b BIGINT = O'Neil|1 / y|2"},
    {"one title in single quotes", "a,b\n'Heroes',1\nLow,2\nLodger,3\n",
     "a VARCHAR, b BIGINT = 'Heroes'|1 / Low|2 / Lodger|3"},
    {"apostrophes before years", "a,b\n'98,x\n'99,y\n", "a VARCHAR, b VARCHAR = '98|x / '99|y"},

    {"fixed width",
     "Full name   Home town   Qty\nAnn Lee     Po valley    12\nBo Ek       Jaen          3\n",
     "Full name VARCHAR, Home town VARCHAR, Qty BIGINT = Ann Lee|Po valley|12 / Bo Ek|Jaen|3 # "
     "separator"},
    {"fixed width with gaps and commas",
     "NAME       CITY       PAID\r\nLee, Ann   Oslo     12,000.5\r\nEk, Bo               "
     "1,500\r\nRoy, Al    Pau\r\n",
     "NAME VARCHAR, CITY VARCHAR, PAID DECIMAL(24,6) = Lee, Ann|Oslo|12000.5 / Ek, Bo|NULL|1500.0 "
     "/ Roy, "
     "Al|Pau|NULL # separator"},
    {"fixed width under a ruled header",
     "id name      n\n-- ------- ---\n10 Ann Lee 100\n11 Bob Eck 200\n",
     "id BIGINT, name VARCHAR, n BIGINT = 10|Ann Lee|100 / 11|Bob Eck|200 # ruled_rows separator"},
    {"fixed width with one space between full columns",
     "CODE ITEM        QTY\nA100 Red wine     12\nB200 Sea salt    140\nC300 Rice          3\n",
     "CODE VARCHAR, ITEM VARCHAR, QTY BIGINT = A100|Red wine|12 / B200|Sea salt|140 / C300|Rice|3 "
     "# separator"},
    {"fixed width counts letters", "Ort         Größe\nKöln Süd       12\nÖß              3\n",
     "Ort VARCHAR, Größe BIGINT = Köln Süd|12 / Öß|3 # separator"},
    {"fixed width counts wide letters twice",
     "店舗 名前   備考  数\n東京 本店   a b   12\nOsaka       c      3\nNara        d      4\n",
     "店舗 名前 VARCHAR, 備考 VARCHAR, 数 BIGINT = 東京 本店|a b|12 / Osaka|c|3 / Nara|d|4 # "
     "separator"},
    {"fixed width under a title",
     "Stock at the end of the year\n\nITEM        QTY\nRed wine     12\nSea salt    140\nRice      "
     "    3\n",
     "ITEM VARCHAR, QTY BIGINT = Red wine|12 / Sea salt|140 / Rice|3 # title_rows separator"},
    {"sentences with two spaces",
     "note\nIt came.  Late.\nAll was well here.  Yes.\nNo.  Never again, he said\n",
     "note VARCHAR = It came.  Late. / All was well here.  Yes. / No.  Never again, he said"},
    {"the key for fixed width", "a;x  b\nc;d  1\ne;f  2\n", "a;x VARCHAR, b BIGINT = c;d|1 / e;f|2",
     "separator=fixed"},

    {"a byte-order mark", "\xef\xbb\xbf\"a\",b\nx,1\ny,2\n", TABLE},
    {"Windows-1252", "v\n\x80 caf\xe9\n", "v VARCHAR = € café # encoding"},
    {"the key encoding", "v\n\xcf\xe8\n", "v VARCHAR = Пи", "encoding=windows-1251"},
    {"an unknown encoding", "v\n", "input/invalid: a.csv: There is no encoding", "encoding=morse"},
    {"bytes that are not the named encoding", "v\n\xe9\n",
     "source/unreadable: a.csv: It is not UTF-8 text", "encoding=utf-8"},
    {"a workbook named .csv", "PK\3\4abc", "source/unreadable: a.csv: It is a zip archive"},
    {"a web page named .csv", "<!DOCTYPE html>\n", "source/unreadable: a.csv: It is a web page"},
};

int main(void)
{
    return run_text_cases(cases, G_N_ELEMENTS(cases));
}
