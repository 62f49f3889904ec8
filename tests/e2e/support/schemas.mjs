// Related tables in the naming styles that people use. A schema is {table: [rows, {column: maker}]}.
// A maker is a function of (row number, random), or a ref(), which is also the truth to be found.
import { chance, csv } from './checks.mjs';

const from = (first, step = 1) => (i) => first + i * step;
const id = from(1);
const int = (least, most) => (_, { below }) => least + below(most - least + 1);
const money = (_, { below }) => below(90_000) / 100 + 0.01;
const code = (prefix, width = 3) => (i) => prefix + String(i + 1).padStart(width, '0');
const label = (word) => (i) => `${word} ${(i * 7919).toString(36)}`;
const oneOf = (...words) => (_, { pick }) => pick(words);
const letters = (count) => (i) => (36 ** count - 1 - i * 37).toString(36).toUpperCase();
const day = (_, { below }) => new Date(Date.UTC(2024, 0, 1 + below(366))).toISOString().slice(0, 10);

/** `empty` and `stray` are the shares of missing and unmatched values; `among` limits the parents. */
const ref = (target, more = {}) => ({ target, ...more });

export const schemas = {
  'bare ids': {
    users: [120, { id, name: label('User'), age: int(18, 80), invited_by: ref('users.id', { empty: 0.6 }) }],
    posts: [300, { id, author_id: ref('users.id'), category_id: ref('categories.id'), likes: int(0, 120), views: int(1, 300) }],
    comments: [900, { id, post_id: ref('posts.id'), user_id: ref('users.id', { empty: 0.1 }), parent_id: ref('comments.id', { empty: 0.7 }), depth: int(1, 8) }],
    categories: [8, { id, title: label('Topic'), sort_order: from(1) }],
  },
  'camel case': {
    Artist: [60, { ArtistId: id, Name: label('Band') }],
    Album: [90, { AlbumId: id, Title: label('Record'), ArtistId: ref('artist.ArtistId') }],
    Track: [700, { TrackId: id, AlbumId: ref('album.AlbumId'), MediaTypeId: ref('mediatype.MediaTypeId'), Milliseconds: int(1, 700), Disc: int(1, 5) }],
    MediaType: [5, { MediaTypeId: id, Name: label('Media') }],
    Employee: [8, { EmployeeId: id, LastName: label('Name'), ReportsTo: ref('employee.EmployeeId', { empty: 0.2, among: 3 }) }],
    Customer: [59, { CustomerId: id, City: oneOf('Oslo', 'Lima'), SupportRepId: ref('employee.EmployeeId', { among: 4 }) }],
  },
  'column prefixes': {
    region: [5, { r_regionkey: from(0), r_name: label('Region') }],
    nation: [25, { n_nationkey: from(0), n_name: label('Nation'), n_regionkey: ref('region.r_regionkey') }],
    customer: [150, { c_custkey: id, c_nationkey: ref('nation.n_nationkey'), c_acctbal: money }],
    supplier: [10, { s_suppkey: id, s_nationkey: ref('nation.n_nationkey') }],
    orders: [400, { o_orderkey: from(1, 4), o_custkey: ref('customer.c_custkey'), o_shippriority: int(0, 4) }],
    lineitem: [1200, { l_orderkey: ref('orders.o_orderkey'), l_suppkey: ref('supplier.s_suppkey'), l_linenumber: int(1, 7), l_quantity: int(1, 50) }],
  },
  abbreviations: {
    departments: [6, { dept_no: from(10, 10), dname: label('Office'), floor: int(1, 6) }],
    employees: [80, { emp_id: id, dept: ref('departments.dept_no'), mgr_id: ref('employees.emp_id', { empty: 0.1, among: 8 }), grade: int(1, 6) }],
    projects: [12, { id, title: label('Project'), priority: int(1, 5) }],
    timesheets: [500, { emp: ref('employees.emp_id'), proj_id: ref('projects.id'), hours: int(1, 12), week: int(1, 52) }],
  },
  'text keys': {
    airports: [40, { iata: letters(3), name: label('Airport'), state: oneOf('CA', 'NY', 'TX') }],
    carriers: [9, { code: letters(2), name: label('Line') }],
    planes: [70, { tailnum: code('N'), seats: int(1, 70), engines: int(1, 4) }],
    flights: [900, { flight: int(1, 900), carrier: ref('carriers.code'), tailnum: ref('planes.tailnum', { stray: 0.02 }), origin: ref('airports.iata', { among: 3 }), dest: ref('airports.iata'), status: oneOf('late', 'on time') }],
  },
  'star schema': {
    dim_store: [12, { 'Store Key': id, 'Store Name': label('Store'), 'Zip Code': from(10_001, 7) }],
    dim_product: [80, { SKU: code('P-', 4), 'Pack Size': int(1, 12) }],
    dim_date: [28, { date_key: from(20_240_201), day_of_month: id }],
    fact_sales: [800, { 'Sale No': id, 'Store Key': ref('dim_store.Store Key'), sku: ref('dim_product.SKU'), order_date_key: ref('dim_date.date_key'), Till: int(1, 12), Units: int(1, 28) }],
  },
  roles: {
    teams: [20, { team_id: id, name: label('Club'), founded: int(1880, 1990) }],
    players: [300, { player_id: id, team_id: ref('teams.team_id', { empty: 0.05 }), shirt_number: int(1, 20), goals: int(0, 20) }],
    matches: [190, { match_id: id, home_team: ref('teams.team_id'), away_team_id: ref('teams.team_id'), winner_id: ref('teams.team_id', { empty: 0.3 }), round: int(1, 19), attendance: int(1, 300), played: day }],
    contracts: [120, { contract_id: id, player_id: ref('players.player_id', { once: true }), years: int(1, 5) }],
  },
  clinic: {
    doctors: [15, { doctor_id: id, ward: oneOf('A', 'B'), room: from(1), supervisor_id: ref('doctors.doctor_id', { empty: 0.3, among: 3 }) }],
    patients: [200, { patient_id: id, children: int(0, 4), primary_doctor: ref('doctors.doctor_id'), referred_by: ref('doctors.doctor_id', { empty: 0.5 }) }],
    visits: [700, { visit_id: from(5001), patient_id: ref('patients.patient_id', { empty: 0.05, stray: 0.03 }), seen_by: ref('doctors.doctor_id'), follow_up_of: ref('visits.visit_id', { empty: 0.8 }), minutes: int(1, 200), pain: int(1, 10), bed_no: int(1, 15) }],
    patient_details: [200, { patient_id: ref('patients.patient_id', { once: true }), height_cm: int(140, 200) }],
  },
  library: {
    branches: [6, { branch_id: id, town: label('Town'), floors: int(1, 6) }],
    members: [150, { member_id: id, home_branch: ref('branches.branch_id'), guardian_id: ref('members.member_id', { empty: 0.8 }), dependants: int(0, 5) }],
    books: [90, { book_id: id, pages: int(20, 90), copies: int(1, 6), edition: int(1, 4), sequel_to: ref('books.book_id', { empty: 0.8 }) }],
    loans: [2000, { loan_id: id, book_id: ref('books.book_id', { stray: 0.02 }), borrower_id: ref('members.member_id'), renewals: int(0, 3), overdue: int(1, 90), days_to_return: int(1, 40), external_id: int(1, 9000) }],
  },
  'figures that fit a key': {
    loans: [60, { id, branch_id: ref('branches.id'), months: int(1, 60) }],
    users: [40, { id, no_of_loans: int(1, 12), 'Loan Limit': int(1, 50), loans: int(1, 9), anzahl_loans: int(1, 30) }],
    branches: [12, { id, max_users: int(1, 40), user_count: int(1, 40), share_of_market: int(1, 12) }],
    states: [50, { Rank: id, State: label('Land'), 'Reports per 100K Population': int(1, 50) }],
    towns: [30, { Rank: id, Town: label('Town') }],
    rooms: [90, { room: from(101), beds: int(1, 4) }],
    stays: [200, { stay_id: from(50_001), nightly: int(101, 190) }],
  },
  'names that every table has': {
    countries: [50, { code: id, country: label('Land') }],
    faults: [200, { fault_id: from(70_001), code: int(1, 9) }],
    grades: [5, { code: (i) => 'ABCDE'[i], mark: label('Mark') }],
    seats: [80, { seat_id: from(90_001), code: oneOf('A', 'B', 'C') }],
    parts: [30, { code: code('P-'), mass: money }],
    repairs: [100, { repair_id: from(30_001), code: ref('parts.code') }],
  },
  unrelated: {
    birds: [50, { id, name: label('Bird'), wingspan: int(1, 50), colour: oneOf('red', 'blue') }],
    cars: [200, { id, name: label('Car'), cylinders: int(3, 8), horsepower: int(40, 200), colour: oneOf('red', 'blue') }],
    survey: [400, { respondent: id, q1: int(1, 5), q2: int(1, 50), zone_code: int(1, 9), year: int(2001, 2020) }],
    rainfall: [20, { year: from(1901), mm: int(1, 400) }],
  },
};

/** {files, references}, the latter as "table.column -> table.column". */
export function makeSchema(schema) {
  const random = chance(1);
  const byName = Object.fromEntries(Object.entries(schema).map(([name, table]) => [name.toLowerCase(), table]));
  const references = [];

  function follow({ target, empty = 0, stray = 0, among, once }) {
    const [table, column] = target.split('.');
    const [count, columns] = byName[table];
    return (i) => {
      const draw = random.below(1000) / 1000;
      if (draw < empty) return null;
      return columns[column](once ? i : random.below(among ?? count) + (draw < empty + stray ? count : 0));
    };
  }

  const files = Object.entries(schema).map(([name, [count, columns]]) => {
    const makers = Object.entries(columns).map(([column, maker]) => {
      if (maker.target) references.push(`${name.toLowerCase()}.${column} -> ${maker.target}`);
      return [column, maker.target ? follow(maker) : maker];
    });
    const row = (_, i) => Object.fromEntries(makers.map(([column, make]) => [column, make(i, random)]));
    return [`${name}.csv`, csv(Array.from({ length: count }, row))];
  });
  return { files: Object.fromEntries(files), references: references.sort() };
}
