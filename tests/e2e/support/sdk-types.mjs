// Checks a JSON value against a type that a provider's own SDK declares. It is as strict as the
// compiler is with a literal: a member that the type lacks is a fault.
import { join } from 'node:path';
import { project } from './smew.mjs';
import ts from 'typescript';

const { TypeFlags, SymbolFlags } = ts;
const declared = (...files) => files.map((file) => join(project, 'node_modules', `${file}.d.ts`));
const SOURCES = {
  chat: declared('openai/resources/chat/completions/completions', 'openai/resources/shared'),
  responses: declared('openai/resources/responses/responses', 'openai/resources/shared'),
  anthropic: declared('@anthropic-ai/sdk/resources/messages/messages'),
};

function faultsOf(checker, type, value, path) {
  const within = (inner, item, step) => faultsOf(checker, inner, item, `${path}${step}`);
  const unless = (fits) => (fits ? [] : [`${path} is not ${checker.typeToString(type)}`]);
  // An import that was not loaded is `any`, which must not pass for a check.
  if (type.flags & TypeFlags.Any) return [`${path} has a type that was not loaded`];
  if (type.flags & TypeFlags.Unknown) return [];
  if (type.isUnion()) return type.types.map((one) => within(one, value, '')).sort((a, b) => a.length - b.length)[0];
  if (type.isLiteral()) return unless(value === type.value);
  if (type.flags & TypeFlags.BooleanLiteral) return unless(`${value}` === type.intrinsicName && typeof value === 'boolean');
  if (type.flags & TypeFlags.Null) return unless(value === null);
  // `string & {}` is how the SDKs write "any other name".
  if (type.isIntersection() && type.types[0].flags & TypeFlags.String) return unless(typeof value === 'string');
  if (!(type.flags & TypeFlags.Object) && !type.isIntersection()) return unless(typeof value === type.intrinsicName);
  if (checker.isArrayType(type)) {
    const [item] = checker.getTypeArguments(type);
    return Array.isArray(value) ? value.flatMap((one, at) => within(item, one, `[${at}]`)) : unless(false);
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return unless(false);

  const lacking = type.getProperties().filter(({ flags, name }) => !(flags & SymbolFlags.Optional) && !(name in value));
  const wrong = Object.entries(value).flatMap(([name, member]) => {
    const property = type.getProperty(name);
    const inner = property ? checker.getTypeOfSymbol(property) : type.getStringIndexType();
    return inner ? within(inner, member, `.${name}`) : [`${path}.${name} is not permitted`];
  });
  return [...lacking.map(({ name }) => `${path}.${name} is required`), ...wrong];
}

const programs = {};

/** What is wrong with `value` as the type `name` of one API; [] when it fits. */
export function typeFaults(api, name, value) {
  const options = { strict: true, noResolve: true, lib: ['lib.es5.d.ts'], types: [], moduleResolution: ts.ModuleResolutionKind.Node10 };
  const program = (programs[api] ??= ts.createProgram(SOURCES[api], options));
  const checker = program.getTypeChecker();
  const module = checker.getSymbolAtLocation(program.getSourceFile(SOURCES[api][0]));
  const type = checker.getDeclaredTypeOfSymbol(checker.tryGetMemberInModuleExports(name, module));
  return faultsOf(checker, type, value, name);
}
