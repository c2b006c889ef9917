import Type, { type Static } from 'typebox';
import { SaleDocument, SaleId } from './sale-document.ts';
import { Line, Prose, Shaped, Strict, Time, Whole } from './schema.ts';
import { StatusView } from './views.ts';

const { Optional } = Type;
const AdmitPerMinute = Whole(1, 1_000_000, 'How many visitors the site gets.');

export const SiteDocument = Strict({
  name: Line(200),
  message: Optional(Prose(2000, 'Those who wait read this.')),
  origins: Type.Array(Line(300, 'Such as https://shop.example. Visitors are sent back only to these.'), {
    minItems: 1,
    maxItems: 20,
    'x-expected': 'a list of 1 to 20 origins',
  }),
  opensAt: Time,
  closesAt: Time,
  holdsFrom: Optional(Time),
  admitPerMinute: AdmitPerMinute,
  idleMinutes: Optional(Whole(1, 120, 'A visitor who is idle for this long must queue again. Default 20.')),
  openPaths: Optional(
    Type.Array(Shaped('^/[!-~]{1,200}$', 'a path such as "/webhooks"', 'It and all below it always pass.'), {
      maxItems: 100,
    }),
  ),
  challenge: SaleDocument.properties.challenge,
  rehearsal: SaleDocument.properties.rehearsal,
});
export type SiteDocument = Static<typeof SiteDocument>;

export const SiteChange = Strict({
  admitPerMinute: Optional(AdmitPerMinute),
  paused: Optional(Type.Boolean({ description: 'Nobody new is let in.' })),
  isOpenToAll: Optional(Type.Boolean({ description: 'Everyone passes, also those who wait.' })),
});
export type SiteChange = Static<typeof SiteChange>;

export const SiteView = Type.Object({
  id: SaleId,
  ...SiteDocument.properties,
  holdsFrom: Time,
  paused: Type.Boolean(),
  isOpenToAll: Type.Boolean(),
  state: StatusView.properties.state,
  waiting: Type.Integer({ description: 'Places that have not been reached.' }),
  letIn: Type.Integer(),
  didNotCome: Type.Integer({ description: 'Places that have been reached, and whose visitor has not shown up.' }),
});
export type SiteView = Static<typeof SiteView>;

export const SiteWithKey = Type.Object({ ...SiteView.properties, key: Type.String() });
export type SiteWithKey = Static<typeof SiteWithKey>;
