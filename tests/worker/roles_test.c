/* Rows that are no records, as the figures show: totals, parents, results and headings. */
#include "worker/support/text_cases.h"

#define PAIRS "k VARCHAR, n BIGINT"
#define GROUPED PAIRS ", section VARCHAR = "
#define SALES "area VARCHAR, item VARCHAR, n BIGINT = N|tea|10 / N|bun|25 / S|tea|5 / S|jam|9"
#define TWO_TOTALS "total_rows total_rows"

static const TextCase cases[] = {
    {"headings in a column of their own",
     ",day,n\nAlder,,\n,2025-01-15,2\n,2025-01-20,1\nTotal for Alder,,3\nBirch,,\n,2025-01-17,4\n"
     "Total for Birch,,4\nTOTAL,,7\n",
     "section VARCHAR, day DATE, n BIGINT = Alder|2025-01-15|2 / Alder|2025-01-20|1 / "
     "Birch|2025-01-17|4 # group_column " TWO_TOTALS},
    {"headings over dates", "day,ref,n\nAlder:,,\n2025-01-01,a,1\nBirch:,,\n2025-01-03,b,5\n",
     "day DATE, ref VARCHAR, n BIGINT, section VARCHAR = 2025-01-01|a|1|Alder / "
     "2025-01-03|b|5|Birch # group_column"},
    {"dates as headings", "at,k,n\n2025-03-01,,\n09:00,a,5\n10:00,b,7\n2025-03-02,,\n09:30,c,9\n",
     "at TIME, k VARCHAR, n BIGINT, section DATE = 09:00:00|a|5|2025-03-01 / "
     "10:00:00|b|7|2025-03-01 / 09:30:00|c|9|2025-03-02 # group_column"},
    {"headings after gaps", "k,n\n\nOne,\na,5\nb,7\n\nTwo,\nc,9\n",
     GROUPED "a|5|One / b|7|One / c|9|Two # group_column blank_rows"},
    {"headings with no sign but their pattern",
     "k,n,m\nFruit,,\napple,1,2\npear,3,4\nGreens,,\nleek,2,1\nkale,7,3\n",
     "k VARCHAR, n BIGINT, m BIGINT, section VARCHAR = apple|1|2|Fruit / pear|3|4|Fruit / "
     "leek|2|1|Greens / kale|7|3|Greens # group_column"},
    {"a sorted list with gaps has no headings", "k,n,m\na,,\nb,1,2\nc,3,4\nd,,\ne,5,6\nf,7,9\n",
     "k VARCHAR, n BIGINT, m BIGINT = a|NULL|NULL / b|1|2 / c|3|4 / d|NULL|NULL / e|5|6 / f|7|9"},
    {"indents nest, and an empty account stays a record",
     "k,n\nIncome,\n  Sales,\n    bread,100\n    cake,55\n  Total Sales,155\n  tips,12\n"
     "Total Income,167\nCosts,\n  flour,40\n  power,\n  rent,30\nTotal Costs,70\nNet Income,97\n",
     PAIRS ", section VARCHAR, section_2 VARCHAR = bread|100|Income|Sales / cake|55|Income|Sales / "
           "tips|12|Income|NULL / flour|40|Costs|NULL / power|NULL|Costs|NULL / rent|30|Costs|NULL "
           "# group_column " TWO_TOTALS},
    {"headings and subtotals in Japanese",
     "k,n\n東,\na,100\nb,50\n小計,150\n西,\nc,80\n小計,80\n合計,230\n",
     GROUPED "a|100|東 / b|50|東 / c|80|西 # group_column " TWO_TOTALS},
    {"a title over each repeat of the header", "May\nk,n\na,5\n\nJune\nk,n\na,9\n",
     GROUPED "a|5|May / a|9|June # more_tables title_rows group_column header_repeated blank_rows"},
    {"the titles and numbers of printed pages",
     "Stock,,\nk,m,n\na,x,5\nPage 1 of 2,,\nStock,,\nk,m,n\nb,y,9\nPage 2 of 2,,\n",
     "k VARCHAR, m VARCHAR, n BIGINT = a|x|5 / b|y|9 # title_rows header_repeated comment_rows "
     "footnote_rows"},

    {"headings with a code",
     "id,k,n,m\n10,Cash,,\n11,a,10,5\n12,b,20,7\n,Summe,30,12\n20,Bank,,\n21,c,5,1\n,Summe,5,1\n",
     "id BIGINT, k VARCHAR, n BIGINT, m BIGINT, section VARCHAR = 11|a|10|5|10, Cash / "
     "12|b|20|7|10, Cash / 21|c|5|1|20, Bank # group_column " TWO_TOTALS},
    {"a first record with no value is no heading",
     "k,n\na,\nb,5\nc,7\nTotal,12\nSource: the desk\n", PAIRS " = a|NULL / b|5 / c|7 # total_rows"},
    {"a statement of one year",
     "Acme,\n,2024\nIncome,\na,100\nb,55\nTotal Income,155\nGross Profit,155\nCosts,\nc,40\nTotal "
     "Costs,40\nNet Income,115\n",
     "column_1 VARCHAR, 2024 BIGINT, section VARCHAR = a|100|Income / b|55|Income / c|40|Costs # "
     "title_rows group_column " TWO_TOTALS},
    {"figures under the grand total",
     "k,m,n\na,x,5\nb,y,7\nc,x,9\nTotal,,21\nHeads,,3\nHighest,,9\n",
     "k VARCHAR, m VARCHAR, n BIGINT = a|x|5 / b|y|7 / c|x|9 # total_rows"},
    {"a balance under dates", "day,k,n\n2025-03-01,a,100\n2025-03-02,b,-20\n\nBalance,,900\n",
     "day DATE, k VARCHAR, n BIGINT = 2025-03-01|a|100 / 2025-03-02|b|-20 # footnote_rows"},

    {"a result between two totals",
     "k,n\nsales,1200\nfees,400\nTotal Revenue,1600\ngoods,700\nGross profit,900\npay,300\n"
     "rent,120\nTotal Opex,420\nNet income,480\n",
     PAIRS " = sales|1200 / fees|400 / goods|700 / pay|300 / rent|120 # " TWO_TOTALS},
    {"a first group of one record", "k,n\na,100\nTotal Revenue,100\nb,30\nc,20\nTotal Opex,50\n",
     PAIRS " = a|100 / b|30 / c|20 # " TWO_TOTALS},
    {"Total as one value of a column", "k,n\nx,1\nTotal,5\nx,2\nTotal,7\nx,3\nTotal,9\n",
     PAIRS " = x|1 / Total|5 / x|2 / Total|7 / x|3 / Total|9 # total_rows_kept"},
    {"subtotals of hours",
     "k,spent\na,08:30\nb,07:45\nSubtotal,16:15\nc,09:00\nSubtotal,09:00\nTotal,25:15\n",
     "k VARCHAR, spent TIME = a|08:30:00 / b|07:45:00 / c|09:00:00 # " TWO_TOTALS},
    {"a sum, a mean and a maximum with no label",
     "k,n,m,o\na,40,32,5\nb,55,28,8\nc,35,42,3\n,130,34,8\n",
     "k VARCHAR, n BIGINT, m BIGINT, o BIGINT = a|40|32|5 / b|55|28|8 / c|35|42|3 # total_rows"},
    {"a record between two totals",
     "k,n\na,100\nb,50\nTotal Revenue,150\nstaff count,7\nc,30\nd,20\nTotal Opex,50\n",
     PAIRS " = a|100 / b|50 / staff count|7 / c|30 / d|20 # " TWO_TOTALS},
    {"a record that is a difference by chance stays",
     "k,n\na,10\nb,20\nSubtotal,30\nc,15\nd,25\nSubtotal,40\ne,10\n",
     PAIRS " = a|10 / b|20 / c|15 / d|25 / e|10 # total_rows"},
    {"subtotals in a language that is not listed",
     "k,n\na,13\nb,25\nJami,38\nc,7\nd,19\nJami,26\nHammasi,64\n",
     PAIRS " = a|13 / b|25 / c|7 / d|19 # " TWO_TOTALS},
    {"subtotals with no label", "area,item,n\nN,tea,10\nN,bun,25\n,,35\nS,tea,5\nS,jam,9\n,,14\n",
     SALES " # " TWO_TOTALS},
    {"a total above each group",
     "area,item,n\nN,Total,35\nN,tea,10\nN,bun,25\nS,Total,14\nS,tea,5\nS,jam,9\n",
     SALES " # total_rows"},
    {"a total on top by another name", "k,n,m\nWorld,60,600\na,10,100\nb,20,250\nc,30,250\n",
     "k VARCHAR, n BIGINT, m BIGINT = a|10|100 / b|20|250 / c|30|250 # total_rows"},
    {"amounts at one price add up by one chance", "k,n,m\na,1,1999\nb,2,3998\nc,3,5997\nd,1,1999\n",
     "k VARCHAR, n BIGINT, m BIGINT = a|1|1999 / b|2|3998 / c|3|5997 / d|1|1999"},
    {"the tax under an invoice",
     "k,price,n\ntea,5,100\nbun,2,60\n,Subtotal,160\n,VAT,40\n,Total,200\n",
     "k VARCHAR, price BIGINT, n BIGINT = tea|5|100 / bun|2|60 # total_rows"},

    {"a dated record with a blank stays, though it is a sum",
     "day,k,n\n2025-01-01,a,12050\n2025-01-02,b,7925\n2025-01-03,,19975\n2025-01-04,c,5\n",
     "day DATE, k VARCHAR, n BIGINT = 2025-01-01|a|12050 / 2025-01-02|b|7925 / "
     "2025-01-03|NULL|19975 / 2025-01-04|c|5 # total_rows_kept"},
    {"so does a last one with a name", "k,m,n\na,x,10\nb,x,20\nc,,30\n",
     "k VARCHAR, m VARCHAR, n BIGINT = a|x|10 / b|x|20 / c|NULL|30 # total_rows_kept"},
    {"a doubling series has no total",
     "k,n\na,1\nb,1\nc,2\nd,4\ne,8\nf,16\ng,32\nh,64\ni,128\nj,256\nk,512\nl,1024\n",
     PAIRS " = a|1 / b|1 / c|2 / d|4 / e|8 / f|16 / g|32 / h|64 / i|128 / j|256 / k|512 / l|1024 "
           "# total_rows_kept"},
    {"subtotals that add a word to their group's key",
     "area,item,n\nNo,tea,1\n,bun,2\nNo Tulos,,3\nSo,tea,4\n,jam,1\nSo Tulos,,5\n",
     "area VARCHAR, item VARCHAR, n BIGINT = No|tea|1 / No|bun|2 / So|tea|4 / So|jam|1 "
     "# labels_filled " TWO_TOTALS},
    {"results of signed amounts",
     "k,n\na,1210\nb,-700\nStep one,510\nc,-300\nd,-123\nStep two,87\ne,-20\nStep three,67\n",
     PAIRS " = a|1210 / b|-700 / c|-300 / d|-123 / e|-20 # " TWO_TOTALS},
    {"a total on top that its rows fall short of", "k,m,n\nTotal,,1000\na,x,300\nb,y,350\n",
     "k VARCHAR, m VARCHAR, n BIGINT = a|x|300 / b|y|350 # total_mismatch total_rows"},
    {"a block of other figures under the records stays together",
     "k,n,m\na,10,7\nb,9,3\nc,4,1\n\nAsked,2600,\n# with an answer,41,1% of all\n",
     "k VARCHAR, n BIGINT, m BIGINT = a|10|7 / b|9|3 / c|4|1 # footnote_rows"},
    {"a record that lacks a value stays after a blank row",
     "k,n,m\na,10,7\nb,9,3\nc,4,1\n\nd,12,\n",
     "k VARCHAR, n BIGINT, m BIGINT = a|10|7 / b|9|3 / c|4|1 / d|12|NULL # blank_rows"},
    {"amounts that look like years head no table", "k,n\n\nRent,2000\nb,30\n\nMore,\nc,2100\nd,5\n",
     PAIRS " = Rent|2000 / b|30 / More|NULL / c|2100 / d|5 # blank_rows"},
    {"nor do figures that count up", "k,a,b,c\nx,5,9,2\ny,7,7,1\n\nz,1,2,3\nw,9,4,4\n",
     "k VARCHAR, a BIGINT, b BIGINT, c BIGINT = x|5|9|2 / y|7|7|1 / z|1|2|3 / w|9|4|4 # "
     "blank_rows"},
    {"headings in a frame", "k,n\n--- One ---,\na,5\n--- Two ---,\nb,7\n",
     GROUPED "a|5|--- One --- / b|7|--- Two --- # group_column"},
    {"headings after a name", "k,n\nUnit: One,\na,5\nUnit: Two,\nb,7\n",
     GROUPED "a|5|Unit: One / b|7|Unit: Two # group_column"},
    {"a first record of markers", ",n,m\na,(D),:\nb,1,2\nc,4,7\n",
     "column_1 VARCHAR, n BIGINT, m BIGINT, n_flag VARCHAR, m_flag VARCHAR = a|NULL|NULL|(D)|: / "
     "b|1|2|NULL|NULL / c|4|7|NULL|NULL # missing_figures"},
    {"a record of markers after a blank row", "k,n,m\na,1,2\n\nb,(D),[c]\nc,4,7\n",
     "k VARCHAR, n BIGINT, m BIGINT, n_flag VARCHAR, m_flag VARCHAR = a|1|2|NULL|NULL / "
     "b|NULL|NULL|(D)|[c] / c|4|7|NULL|NULL # blank_rows missing_figures"},
    {"letters after a blank row are no key to markers", "k,m\nC,D\n\nC,D\n",
     "k VARCHAR, m VARCHAR = C|D / C|D # blank_rows"},
    {"settings above readings",
     "Logger,TH\nSerial,881\nStep,60\nUnit,C\n2025-01-01,20\n2025-01-02,21\n",
     "column_1 DATE, column_2 BIGINT = 2025-01-01|20 / 2025-01-02|21 # title_rows no_header"},
    {"a row of tags", "k,n\n#name,#reached\na,5\nb,7\n", PAIRS " = a|5 / b|7 # label_rows"},
    {"a row of types", "k,n\nstring,integer\na,5\nb,7\n", PAIRS " = a|5 / b|7 # label_rows"},
    {"questions over words alone", "Q1,Q2\nWhere from?,By bus?\nEly,yes\nRye,no\nAyr,no\n",
     "Q1 VARCHAR, Q2 VARCHAR = Ely|yes / Rye|no / Ayr|no # label_rows"},
    {"names and values above months",
     "Title,Visits\nSource,Door\nUnit,People\nNotes,\nMay,10\nJune,20\n",
     "column_1 VARCHAR, column_2 BIGINT = May|10 / June|20 # title_rows no_header"},

    {"parents that only the figures show",
     "k,n\nNord,34\na,12\nb,22\nSüd,71\nc,40\nd,31\nGesamtergebnis,105\n",
     GROUPED "a|12|Nord / b|22|Nord / c|40|Süd / d|31|Süd # group_column " TWO_TOTALS},
    {"two levels of them",
     "k,n\nEU,100\nFR,60\na,45\nb,15\nES,40\nc,40\nAS,33\nJP,33\nd,20\ne,13\nGrand Total,133\n",
     PAIRS ", section VARCHAR, section_2 VARCHAR = a|45|EU|FR / b|15|EU|FR / c|40|EU|ES / "
           "d|20|AS|JP / e|13|AS|JP # group_column " TWO_TOTALS},
    {"parents that their codes show",
     "id,k,n\n1,Assets,3150\n11,Cash,1125\n111,Till,1125\n12,Stock,2025\n2,Debts,575\n21,Loan,"
     "450\n22,Tax,125\n",
     "id BIGINT, " PAIRS ", section VARCHAR, section_2 VARCHAR = 111|Till|1125|Assets|Cash / "
     "12|Stock|2025|Assets|NULL / 21|Loan|450|Debts|NULL / 22|Tax|125|Debts|NULL # group_column "
     "total_rows"},
    {"codes whose figures do not add up show none",
     "id,k,n\n1,a,3150\n11,b,1125\n12,c,900\n2,d,575\n",
     "id BIGINT, " PAIRS " = 1|a|3150 / 11|b|1125 / 12|c|900 / 2|d|575"},
    {"a key to the markers is a footnote", "k,n\nAlder,10\nBirch,x\nCedar,45\n\nx,Suppressed\n",
     PAIRS ", n_flag VARCHAR = Alder|10|NULL / Birch|NULL|x / Cedar|45|NULL # footnote_rows "
           "missing_figures"},
    {"small counts that part by chance stay", "k,n\na,3\nb,1\nc,2\nd,5\ne,2\nf,3\n",
     PAIRS " = a|3 / b|1 / c|2 / d|5 / e|2 / f|3"},
    {"parents in a column of their own",
     "area,item,n\nN,,35\n,tea,10\n,bun,25\nS,,14\n,tea,5\n,jam,9\n",
     SALES " # group_column total_rows"},
    {"a label once for each group that a subtotal ends",
     "area,item,n\nN,tea,10\n,bun,25\nN Ergebnis,,35\nS,tea,5\n,jam,9\nS Ergebnis,,14\n",
     SALES " # labels_filled " TWO_TOTALS},
    {"with no sign of groups, a blank stays blank",
     "area,item,n\nN,tea,10\n,bun,25\nS,egg,5\n,jam,9\n",
     "area VARCHAR, item VARCHAR, n BIGINT = N|tea|10 / NULL|bun|25 / S|egg|5 / NULL|jam|9"},

    {"a total that its rows fall short of", "k,m,n\na,x,300\nb,y,350\nTotal,,1000\n",
     "k VARCHAR, m VARCHAR, n BIGINT = a|x|300 / b|y|350 # total_mismatch total_rows"},
    {"one subtotal that is out",
     "k,n\na,1\nb,2\nSubtotal,3\nc,4\nd,5\nSubtotal,13\ne,6\nSubtotal,6\n",
     PAIRS " = a|1 / b|2 / c|4 / d|5 / e|6 # total_mismatch " TWO_TOTALS},
    {"a total of rounded figures", "k,n\na,333\nb,333\nc,333\nTotal,1000\n",
     PAIRS " = a|333 / b|333 / c|333 # total_rows"},
    {"a rate beside a sum", "k,n,m\na,10,4\nb,20,7\nTotal,30,6\n",
     "k VARCHAR, n BIGINT, m BIGINT = a|10|4 / b|20|7 # total_rows"},
    {"one figure broken down twice", "k,n\na,1200\nb,835\nTotal,2035\nc,2019\nd,16\nTotal,2035\n",
     PAIRS " = a|1200 / b|835 / c|2019 / d|16 # nested_rows " TWO_TOTALS},

    {"a footnote under one record", "k,n,m\na,5,6\nAlle Beträge in Euro\n",
     "k VARCHAR, n BIGINT, m BIGINT = a|5|6 # footnote_rows"},
    {"a survey's questions",
     "day,via,Q1\nStart day,Channel,How old?\n{a},{b},{c}\n2025-03-01,web,31\n2025-03-02,web,45\n",
     "day DATE, via VARCHAR, Q1 BIGINT = 2025-03-01|web|31 / 2025-03-02|web|45 # label_rows"},
    {"names and values above a series",
     "Title,Ferries\nCode,FP7K\nPrefix,\nUnit,Index\nNotes,\n2019,100\n2020,41\n2021,58\n",
     "column_1 BIGINT, column_2 BIGINT = 2019|100 / 2020|41 / 2021|58 # title_rows no_header"},
    {"three rows of header, with keys in the top one",
     "k,m,Pay,,,,Hired,\n,,Low,,High,,,\n,,a,b,a,b,a,b\nx,y,1,2,3,4,5,7\n",
     "k VARCHAR, m VARCHAR, Pay Low a BIGINT, Pay Low b BIGINT, Pay High a BIGINT, "
     "Pay High b BIGINT, Hired a BIGINT, Hired b BIGINT = x|y|1|2|3|4|5|7 # header_joined"},
    {"row names that are words", "w\tm\nAro\t1\t20\nBel\t2\t30\n",
     "column_1 VARCHAR, w BIGINT, m BIGINT = Aro|1|20 / Bel|2|30 # header_short"},
    {"a title that commas cut up", "Made,by Ann on Monday, May 5\nn,m\n1,2\n3,5\n",
     "n BIGINT, m BIGINT = 1|2 / 3|5 # title_rows"},
};

int main(void)
{
    return run_text_cases(cases, G_N_ELEMENTS(cases));
}
