// The server words its messages for a model, which has tools and an operator. Here a person reads them.
const phrases: [RegExp, string][] = [
  [/have the operator raise (\w+)/g, "raise the setting $1"],
  [/The operator grants a folder with/g, "To grant a folder, start smew serve with"],
  [/The operator turns it on/g, "Turn it on"],
  [/\b(the|The) operator can/g, "you can"],
  [/name a data file or folder, as a PATH or with data_connect/g, "open a file or folder under Sources"],
  [/data_connect lists it all/g, "Sources lists it all"],
  [/data_connect brings it back/g, "opening its file under Sources brings it back"],
  [/data_sources and smew sources list/g, "Sources lists"],
  [/Only one query may run here: a single SELECT, with WITH if need be\. data_script runs several, and keeps/g, "Only queries may run here, as smew never changes your files. It keeps"],
  [/ You may read: .*$/g, ""],
  [/set date_order=\w+(,? (or )?[dmy]{3}\b)*/g, "correct its date order under Sources"],
  [/set header_row(=\d+)?/g, "correct its header row under Sources"],
  [/set type\.COLUMN=\w+( or \w+)?/g, "correct its type under Sources"],
  [/\bdata_query\b/g, "the SQL editor"],
  [/\bdata_(schema|peek|sources)\b/g, "the table’s page under Sources"],
  [/\bdata_search\b/g, "Search"],
];

export const forPerson = (message: string): string => phrases.reduce((text, [phrase, plain]) => text.replace(phrase, plain), message);
