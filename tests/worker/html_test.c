/* From a web page or a web archive to rows. */
#include "worker/support/text_cases.h"

static const TextCase cases[] = {
    {"tags that are never closed", "<TABLE><tr><th>a<th>b<tr><td>x<td>1<tr><td>y<td>2",
     "a VARCHAR, b BIGINT = x|1 / y|2"},
    {"a head, a body and scripts",
     "<html><head><title>T</title><style>td {}</style><script>s = "
     "\"<table><tr><td>1</td></tr></table>\"</script></head><body><table><thead><tr><th>a<th>b</"
     "thead><tbody>\n<tr><td>x<td>1<tr><td>y<td>2</tbody></table></body></html>",
     "a VARCHAR, b BIGINT = x|1 / y|2"},
    {"markup in cells",
     "<table><tr><td>a</td><td>b</td></tr><tr><td> <b>R</b>&amp;<i>D</i>\n  a < "
     "b<br>c</td><td><font>1</td></tr><tr><td><p>p</p><p>q</p></td><td>&nbsp;</td></tr></table>",
     "a VARCHAR, b BIGINT = R&D a < b\nc|1 / p q|NULL"},
    {"an old reference", "<table><tr><td>v<tr><td>it&#146;s</table>", "v VARCHAR = it’s"},
    {"cells formatted as text",
     "<table><tr><td>v<tr><td style='mso-number-format:\"\\@\"'>1.1<tr><td "
     "style='mso-number-format:\\@'>1.10</table>",
     "v VARCHAR = 1.1 / 1.10 # mixed_values"},
    {"a hidden sort key",
     "<table><tr><th>a<th>b<tr><td>x<td><span "
     "style=\"display:none\">007</span>1<tr><td>y<td>2</table>",
     "a VARCHAR, b BIGINT = x|1 / y|2"},
    {"a footnote is no digit", "<table><tr><th>a<th>b<tr><td>x<td>12<sup>3</sup></table>",
     "a VARCHAR, b VARCHAR = x|12^3"},
    {"cells that span rows and columns",
     "<table><tr><th rowspan=2>g<th colspan=2>Sales<tr><th>m<th>n<tr><td "
     "rowspan=9>x<td>1<td>2<tr><td>3<td>4</table>",
     "g VARCHAR, Sales m BIGINT, Sales n BIGINT = x|1|2 / x|3|4 # header_joined merged_cells"},
    {"a table inside a layout",
     "<table><tr><td><table><tr><td>Home<tr><td>Help</"
     "table><td><table><tr><th>a<th>b<tr><td>x<td>1<tr><td>y<td>2</table></table>",
     "a VARCHAR, b BIGINT = x|1 / y|2 # title_rows"},
    {"a table for navigation",
     "<div role=navigation><div></div><table><tr><td>p<td>q<td>r<tr><td>s<td>t<td>u<tr><td>v<td>w"
     "<td>z</table></div><table><tr><th>a<th>b<tr><td>x<td>1<tr><td>y<td>2</table>",
     "a VARCHAR, b BIGINT = x|1 / y|2 # title_rows"},
    {"a table inside a cell",
     "<table><tr><th>a<th>b<tr><td><table><tr><td>x</table><td>1<tr><td>y<td>2</table>",
     "a VARCHAR, b BIGINT = x|1 / y|2"},
    {"a header in a table of its own",
     "<div><table><tr><th>a<th>b</table></div><div><table><tr><td>x<td>1<tr><td>y<td>2</table></"
     "div>",
     "a VARCHAR, b BIGINT = x|1 / y|2"},
    {"a caption",
     "<table><caption>Stock</caption><tr><th>a<th>b<tr><td>x<td>1<tr><td>y<td>2</table>",
     "a VARCHAR, b BIGINT = x|1 / y|2 # title_rows"},
    {"the unrounded figure of a saved sheet",
     "<table><tr><th>a<th>b<tr><td>x<td x:num=\"1234\">1,200<tr><td>y<td x:num>2</table>",
     "a VARCHAR, b BIGINT = x|1234 / y|2"},
    {"the encoding that the page names",
     "<meta http-equiv=Content-Type content=\"text/html; "
     "charset=windows-1251\"><table><tr><td>v<tr><td>\xc4\xe0"
     "</table>",
     "v VARCHAR = Да"},
    {"UTF-8 under another name", "<meta charset=iso-8859-1><table><tr><td>v<tr><td>é</table>",
     "v VARCHAR = é"},
    {"no table", "<p>Hello</p>",
     "source/unreadable: a.csv cannot be read: it is a web page with no table"},

    {"a quoted archive",
     "MIME-Version: 1.0\r\nContent-Type: "
     "multipart/"
     "related;\r\n\tboundary=\"--=_P\"\r\n\r\nPreamble\r\n----=_P\r\nContent-Transfer-Encoding: "
     "quoted-printable\r\nContent-Type: text/html; charset=\"windows-1252\"\r\n\r\n<ta=\r\nble "
     "border=3D1><tr><td>v<tr><td>caf=E9 =\r\nnoir</table>\r\n----=_P\r\nContent-Type: "
     "image/png\r\n\r\n<table>\r\n----=_P--\r\n",
     "v VARCHAR = café noir"},
    {"an archive in base64",
     "From: <Saved>\nContent-Type: multipart/related; boundary=p\n\n--p\nContent-Type: "
     "text/html\nContent-Transfer-Encoding: "
     "base64\n\nPHRhYmxlPjx0cj48dGg+YTx0aD5iPHRyPjx0ZD54PHRkPjE8dHI+PHRkPnk8dGQ+MjwvdGFibGU+\n--p--"
     "\n",
     "a VARCHAR, b BIGINT = x|1 / y|2"},
};

int main(void)
{
    text_case_kind = "html";
    return run_text_cases(cases, G_N_ELEMENTS(cases));
}
