// Expressions for each CEL library, and texts to try them on. They may have a value of any type.

export interface Library {
  readonly name: string;
  /** The minor version whose API server evaluates it. The next one lets it be written. */
  readonly since: number;
  /** What `TEXT` stands for. */
  readonly texts: readonly string[];
  readonly expressions: readonly string[];
}

function lines(text: string): string[] {
  return text.trim().split(/\s*\n\s*/);
}

/** The empty text is always among them. */
function words(text: string): string[] {
  return ['', ...text.trim().split(/\s+/)];
}

const CSV = words('a a,b b,a,b 1,2,3 3,-1,3 10,9 ,a, é,😀,～ 9223372036854775807,1');
const PIECES = "TEXT.split(',')";
const NUMBERS = `${PIECES}.map(n, int(n))`;
const MAP = "{'a': TEXT, 'b': 'x'}";

export const LIBRARIES: readonly Library[] = [
  {
    name: 'standard',
    since: 29,
    texts: words(`0 1 -7 +3 007 0x10 1.5 2.5 2.675 1e6 1e-5 1234567.891 .5 1e999 -Inf NaN T true yes
      9223372036854775807 -9223372036854775808 18446744073709551615 1_000`),
    expressions: lines(String.raw`
      int(TEXT)
      uint(TEXT)
      double(TEXT)
      bool(TEXT)
      int(double(TEXT))
      uint(double(TEXT))
      [int(TEXT) + 1, int(TEXT) * 2, -int(TEXT)]
      [7 / int(TEXT), -7 % int(TEXT)]
      uint(TEXT) - 1u
      [double(TEXT) < 1, double(TEXT) >= 1u]
      dyn(double(TEXT)) == 1
      dyn(int(TEXT)) + 0.5
      dyn(TEXT) > 1
      dyn(int(TEXT)) in [1.0, 7.0]
      int(TEXT) in []
      {1: 'a', 7: 'b'}[int(TEXT)]
      ['a', 'b'][dyn(double(TEXT))]
      dyn(TEXT) && true
      dyn(TEXT).all(x, true)
      has(dyn(TEXT).field)
      has(dyn([TEXT]).field)
      [type(TEXT) == string, type(dyn(null)) == null_type, type([TEXT]) == list]
      bytes(TEXT) + b'\x41' < b'1'
      TEXT + '.?x [?' + r'\' + "\".all(" + '''it's ,?'''`),
  },
  {
    name: 'time',
    since: 29,
    texts: words(`2026-03-29T02:30:00Z 2024-12-31T23:59:59.123456789+02:00 2026-02-30T00:00:00Z
      2026-01-01 1h30m -1.5s 1500ms 0 1d 86400`),
    expressions: lines(`
      int(timestamp(TEXT))
      string(timestamp(TEXT))
      [timestamp(TEXT) + duration('0.5s')]
      string(timestamp(int(TEXT)))
      [timestamp(TEXT).getHours(), timestamp(TEXT).getDayOfYear(), timestamp(TEXT).getDayOfWeek()]
      [timestamp(TEXT).getDate('Asia/Tokyo'), timestamp(TEXT).getMinutes('-03:30')]
      timestamp(TEXT) + duration('1h') > timestamp('2026-01-01T00:00:00Z')
      timestamp(TEXT) - timestamp('2024-12-31T00:00:00Z')
      [duration(TEXT)]
      [duration(TEXT).getMinutes(), duration(TEXT).getSeconds(), duration(TEXT).getMilliseconds()]
      [duration(TEXT), duration('1s')].sum()
      type(duration(TEXT)) == google.protobuf.Duration`),
  },
  {
    name: 'optional',
    since: 28,
    texts: words('a b c'),
    expressions: lines(`
      ${MAP}.?a.orValue('none')
      ${MAP}[?TEXT].hasValue()
      ${MAP}[?TEXT].value()
      ${MAP}[?TEXT].or(${MAP}.?b).value()
      ${MAP}[?TEXT].orValue(string(1 / size(TEXT)))
      [${MAP}[?TEXT]].map(o, o.optMap(v, v + '!').orValue('none'))
      [${MAP}[?TEXT]].map(o, o.optFlatMap(v, ${MAP}[?v]).orValue('none'))
      ${MAP}[?TEXT] == optional.of('x')
      ${MAP}[?TEXT] != optional.none()
      dyn([?${MAP}[?TEXT], 'z', ?optional.none()])
      dyn([?TEXT == 'a' ? optional.of(1) : optional.none()])
      dyn({?'k': ${MAP}[?TEXT], 'z': 'z'})
      ['x', 'y'][?size(TEXT) * 2].orValue('none')
      {'a': {'b': 1}}[?TEXT].b.orValue(0)
      {'a': {'b': 1}}[?TEXT].c.orValue(0)
      has({'a': {'b': 1}}[?TEXT].b)
      dyn(null).?a.hasValue()
      dyn(TEXT).?a.b.hasValue()
      dyn([TEXT]).?a.hasValue()
      dyn({'a': 1}).b.?c.hasValue()
      optional.ofNonZeroValue(TEXT).hasValue()
      optional.ofNonZeroValue(TEXT.split('')).hasValue()`),
  },
  {
    name: 'optional-lists',
    since: 33,
    texts: words('a abc'),
    expressions: lines(`
      TEXT.split('').first().orValue('none')
      TEXT.split('').last().value()
      optional.unwrap([${MAP}[?TEXT], optional.of('z')])
      [${MAP}[?TEXT]].unwrapOpt()
      type(optional.of(TEXT)) == optional_type`),
  },
  {
    name: 'strings',
    since: 29,
    texts: [...words('a abab Éa😀bA a,b,c $&a "a\\'), ' a\u00a0', '\ufeffa\n', '  '],
    expressions: lines(`
      size(TEXT)
      TEXT.charAt(2)
      [TEXT.indexOf('b'), TEXT.indexOf('')]
      TEXT.indexOf('a', 2)
      TEXT.indexOf('', 9)
      TEXT.indexOf('a', -1)
      TEXT.lastIndexOf('ab')
      TEXT.lastIndexOf('')
      TEXT.lastIndexOf('a', 1)
      TEXT.lowerAscii() + TEXT.upperAscii()
      TEXT.replace('a', '$&')
      TEXT.replace('', '-') + TEXT.replace('', '+', 2)
      TEXT.replace('a', 'xx', 1) + TEXT.replace('a', 'y', 0) + TEXT.replace('a', '', -1)
      TEXT.split(',').join('|')
      [size(TEXT.split('')), size(TEXT.split(',', 0)), size(TEXT.split(',', -1))]
      TEXT.split(',', 2).join('|') + TEXT.split('', 2).join('|')
      TEXT.substring(2)
      TEXT.substring(1, 3)
      TEXT.substring(1, 0)
      TEXT.trim()
      strings.quote(TEXT)
      [dyn(TEXT), dyn(1)].join()
      [TEXT.contains('ba'), TEXT.startsWith('a'), TEXT.endsWith('b'), TEXT < 'Éa～']`),
  },
  {
    name: 'string-format',
    since: 29,
    texts: words('0 -255 2.5 2.675 1234567.891 0.00012 NaN -Infinity é 1.2.3'),
    expressions: lines(`
      '%d %b %o %x %X'.format([int(TEXT), int(TEXT), int(TEXT), int(TEXT), int(TEXT)])
      '%f %.0f %.2f'.format([double(TEXT), double(TEXT), double(TEXT)])
      '%e'.format([double(int(TEXT)) / 1000.0])
      '%f'.format([dyn(TEXT)])
      '%d'.format([dyn(TEXT)])
      '%x %b'.format([TEXT, TEXT == ''])
      '%s'.format([[double(TEXT)]])
      '%s %s %s'.format([${MAP}, null, type(TEXT)])
      '%s%% %s'.format(TEXT.split('.'))`),
  },
  {
    name: 'regex',
    since: 23,
    texts: words('a abc123def45 AbA baaab é😀1 ( [[:alpha:]]+ (?i)B (?=a) a{2} \\d+ (a)\\1'),
    expressions: lines(String.raw`
      TEXT.matches('(?i)^a')
      matches(TEXT, r'\pL\d')
      TEXT.find('[0-9]+')
      TEXT.findAll('[0-9]+')
      TEXT.findAll('a*')
      TEXT.findAll('.', 2)
      TEXT.findAll('.', 0)
      'aab12'.matches(TEXT)
      'aab12'.find(TEXT)
      'aab12'.findAll(TEXT)`),
  },
  {
    name: 'lists',
    since: 23,
    texts: CSV,
    expressions: lines(`
      ${PIECES}.isSorted()
      [${PIECES}.min(), ${PIECES}.max()]
      [${PIECES}.indexOf('b'), ${PIECES}.lastIndexOf('b')]
      ${NUMBERS}.sum()
      ${NUMBERS}.filter(n, n > 5).min()
      ${NUMBERS}.map(n, n > 1, double(n)).max()
      ${NUMBERS}.filter(n, n > 5).sum()
      ${NUMBERS}.map(n, double(n)).filter(n, n > 5.0).sum() + 0.5
      ${NUMBERS}.map(n, n > 5, duration('1s')).sum()
      dyn(${PIECES}).sum()
      dyn([dyn(TEXT), dyn(1)]).max()
      dyn([[TEXT]]).isSorted()
      ${PIECES}.exists_one(p, p == 'b')
      ${PIECES}.exists(p, int(p) > 2 || p == 'b')
      ${PIECES}.all(p, p != 'b' && int(p) > 0)`),
  },
  {
    name: 'more-lists',
    since: 34,
    texts: CSV,
    expressions: lines(`
      ${PIECES}.sort()
      ${PIECES}.sortBy(p, int(p))
      ${PIECES}.distinct()
      ${PIECES}.reverse()
      ${PIECES}.slice(1, 2)
      [${PIECES}, ['z']].flatten()
      [[${PIECES}]].flatten(size(TEXT) - 1)
      dyn(${PIECES}).flatten()
      [dyn(TEXT), dyn(1)].sort()
      lists.range(size(TEXT) - 1)`),
  },
  {
    name: 'sets',
    since: 29,
    texts: CSV,
    expressions: lines(`
      sets.contains(${PIECES}, ['a', 'b'])
      sets.contains(${PIECES}, [])
      sets.equivalent(${PIECES}, ['a', 'b'])
      sets.intersects(${PIECES}, ['b', '1'])
      sets.intersects(${NUMBERS}, dyn([3.0]))
      sets.contains(dyn(TEXT), ['a'])`),
  },
  {
    name: 'two-variables',
    since: 32,
    texts: CSV,
    expressions: lines(`
      ${PIECES}.all(i, p, int(p) > i)
      ${PIECES}.exists(i, p, i == 1 && p == 'b')
      ${PIECES}.existsOne(i, p, p == 'b')
      ${MAP}.exists_one(k, v, k == v)
      ${MAP}.all(k, v, k <= v)
      ${PIECES}.transformList(i, p, p + string(i))
      ${PIECES}.transformList(i, p, i > 0, int(p))
      ${PIECES}.transformMap(i, p, p)
      ${MAP}.transformMap(k, v, v != '', k + v)
      ${PIECES}.transformMapEntry(i, p, {p: i})
      ${PIECES}.transformMapEntry(i, p, i < 2, {p: i})`),
  },
  {
    name: 'url',
    since: 23,
    texts: [
      ...words(`https://example.com HTTPS://User:p%40@Example.com:443/a/../b?x=1&x=2&y#top /path?a=b+c
        //host/path ///path example.com * mailto:a@b.dev http://[::1]:80/ http://[::1 http://a:b/
        http://a/%2f%41 http://a/%zz http://a/é?k=%C3%A9&a;b=1&%zz http://a#b http://é.dev/ http://a%41/
        /a#%zz :a file:///etc http://a:/`),
      'https://a/b c/%2f!',
      'https://a b/',
    ],
    expressions: lines(`
      isURL(TEXT)
      [url(TEXT).getScheme(), url(TEXT).getHost(), url(TEXT).getHostname(), url(TEXT).getPort()].join('|')
      url(TEXT).getEscapedPath()
      url(TEXT).getQuery()
      url(TEXT) == url('https://example.com')`),
  },
  {
    name: 'quantity',
    since: 28,
    texts:
      words(`0 1 -1 +5k 1000m 0.5 1.0 1.5Gi 1Gi 1024Mi 100Ti 9Ei 1e3 1E-2 1E 20E 0.1n 1. . - m Ki
      Ei 1K 1e 1.2.3 9223372036854775807 0.3 0e-20`),
    expressions: lines(`
      isQuantity(TEXT)
      quantity(TEXT).isInteger()
      quantity(TEXT).asInteger()
      quantity(TEXT).asApproximateFloat()
      sign(quantity(TEXT))
      quantity(TEXT).compareTo(quantity('1Gi'))
      [quantity(TEXT).isLessThan(quantity('1')), quantity(TEXT).isGreaterThan(quantity('500m'))]
      quantity(TEXT) == quantity('1')
      quantity(TEXT).add(1) == quantity('2')
      quantity('2') == quantity(TEXT).add(1)
      quantity(TEXT).add(quantity('1k')).asInteger()
      quantity(TEXT).sub(quantity('500m')).asApproximateFloat()
      quantity(TEXT).sub(1).isInteger()
      dyn(quantity(TEXT)) == TEXT`),
  },
  {
    name: 'ip',
    since: 30,
    texts:
      words(`10.1.2.3 127.0.0.1 0.0.0.0 255.255.255.255 169.254.1.1 224.0.0.9 01.2.3.4 1.2.3 256.1.1.1
      :: ::1 fe80::1 fe80::1%eth0 ff02::1 ff12::1 2001:DB8:0:0:1:0:0:1 2001:db8:: ::ffff:1.2.3.4
      ::1.2.3.4 1:2:3:4:5:6:7:: 1::2::3`),
    expressions: lines(`
      isIP(TEXT)
      string(ip(TEXT))
      ip.isCanonical(TEXT)
      ip(TEXT).family()
      [ip(TEXT).isUnspecified(), ip(TEXT).isLoopback(), ip(TEXT).isGlobalUnicast()]
      [ip(TEXT).isLinkLocalUnicast(), ip(TEXT).isLinkLocalMulticast()]
      ip(TEXT) == ip('0::1')
      type(ip(TEXT)) == net.IP
      [cidr('10.0.0.0/8').containsIP(TEXT), cidr('::/0').containsIP(ip(TEXT))]`),
  },
  {
    name: 'cidr',
    since: 30,
    texts: words(`10.0.0.0/8 10.1.2.3/15 0.0.0.0/0 10.0.0.1/32 10.0.0.0/33 10.0.0.0/08 10.0.0.0 ::/0
      2001:db8::1/33 ::ffff:1.2.3.4/128`),
    expressions: lines(`
      isCIDR(TEXT)
      [string(cidr(TEXT)), string(cidr(TEXT).masked()), string(cidr(TEXT).ip())]
      cidr(TEXT).prefixLength()
      cidr(TEXT) == cidr(TEXT).masked()
      cidr(TEXT).containsIP('10.0.0.1')
      [cidr('10.0.0.0/9').containsCIDR(TEXT), cidr(TEXT).containsCIDR(cidr('10.0.0.0/9'))]`),
  },
  {
    name: 'format',
    since: 31,
    texts: [
      ...words(`web 1web web- a.b a.- A_b - acme.dev/Name /a a/ a/b/c A/b uuid https://a/b aGk= aGk
        123e4567-e89b-12d3-a456-426614174000 2024-02-29 2026-02-29 2026-01-01T23:59:59.5+01:00
        2026-01-01T24:00:00Z`),
      'a'.repeat(64),
      'A'.repeat(254),
    ],
    expressions: [
      ...words(`dns1123Label dns1035Label dns1123Subdomain dns1123LabelPrefix dns1035LabelPrefix
        dns1123SubdomainPrefix qualifiedName labelValue uri uuid byte date datetime`)
        .slice(1)
        .map((name) => `format.${name}().validate(TEXT).orValue([]).size()`),
      "format.named(TEXT).value().validate('a').hasValue()",
    ],
  },
  {
    name: 'semver',
    since: 33,
    texts:
      words(`1.2.3 1.10.0 v1.2.3 1.2 1 01.02.03 1.2.3-alpha 1.2.3-alpha.1 1.2.3-alpha.beta 1.2.3-2
      1.2.3-01 1.2.3+build.01 1.2.3- 1.2-rc 1.2.00-rc 1.2.3.4 18446744073709551616.0.0`),
    expressions: lines(`
      [isSemver(TEXT), isSemver(TEXT, true)]
      [semver(TEXT).major(), semver(TEXT).minor(), semver(TEXT).patch()]
      semver(TEXT, true).compareTo(semver('1.2.3-alpha.1'))
      [semver(TEXT).isLessThan(semver('1.2.3')), semver(TEXT).isGreaterThan(semver('1.2.3-10'))]
      semver(TEXT, true) == semver('1.2.3')`),
  },
];

/** The expression's value as text. Each library's text is in an annotation of its name. */
export function shown({ name }: Library, expression: string): string {
  const text = `string((object == null ? oldObject : object).?metadata.annotations['${name}'].orValue(''))`;
  return `'%s'.format([${expression.replaceAll('TEXT', text)}])`;
}
