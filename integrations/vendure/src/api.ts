import { Inject } from '@nestjs/common';
import { Args, Mutation, Query, Resolver } from '@nestjs/graphql';
import {
  Allow,
  Ctx,
  CustomerService,
  ForbiddenError,
  Permission,
  type RequestContext,
  SessionService,
  Transaction,
} from '@vendure/core';
import { parse } from 'graphql';
import { Checkout } from './checkout.ts';
import { Flashgate } from './flashgate.ts';
import { type FlashSaleInput, Sales } from './sales.ts';

export const adminSchema = parse(`
  enum FlashSaleEntry { direct pass room raffle }
  input FlashSaleItemInput { productVariantId: ID!, priceWithTax: Money!, stock: Int!, limitPerBuyer: Int }
  input CreateFlashSaleInput {
    code: String!, name: String!, opensAt: DateTime!, closesAt: DateTime!, items: [FlashSaleItemInput!]!
    entry: FlashSaleEntry, limitPerBuyer: Int, maxItemsPerOrder: Int, holdSeconds: Int, checkoutSeconds: Int, listed: Boolean
  }
  type FlashSale { code: String!, url: String! }
  extend type Mutation { createFlashSale(input: CreateFlashSaleInput!): FlashSale! }
`);

export const shopSchema = parse(`
  extend type Query {
    "Where to send the signed-in customer: the sale's page, with their buyer token."
    flashSaleSignInUrl(returnUrl: String!): String!
  }
  extend type Mutation {
    "Makes the order for a win the active one. The usual checkout follows."
    startFlashSaleCheckout(flashgateOrderId: String!): Order!
  }
`);

@Resolver()
export class AdminResolver {
  constructor(
    @Inject(Sales) private readonly sales: Sales,
    @Inject(Flashgate) private readonly flashgate: Flashgate,
  ) {}

  @Mutation()
  @Transaction()
  @Allow(Permission.UpdateCatalog)
  async createFlashSale(@Ctx() ctx: RequestContext, @Args('input') input: FlashSaleInput) {
    const { code } = await this.sales.create(ctx, input);
    return { code, url: `${this.flashgate.options.url}/s/${code}` };
  }
}

@Resolver()
export class ShopResolver {
  constructor(
    @Inject(Checkout) private readonly checkout: Checkout,
    @Inject(Flashgate) private readonly flashgate: Flashgate,
    @Inject(CustomerService) private readonly customers: CustomerService,
    @Inject(SessionService) private readonly sessions: SessionService,
  ) {}

  @Query()
  @Allow(Permission.Authenticated)
  async flashSaleSignInUrl(@Ctx() ctx: RequestContext, @Args('returnUrl') returnUrl: string) {
    return this.flashgate.signInUrl(await this.customerOf(ctx), returnUrl);
  }

  @Mutation()
  @Transaction()
  @Allow(Permission.Authenticated)
  async startFlashSaleCheckout(@Ctx() ctx: RequestContext, @Args('flashgateOrderId') flashgateOrderId: string) {
    const order = await this.checkout.orderFor(ctx, await this.customerOf(ctx), flashgateOrderId);
    if (order.active && ctx.session) await this.sessions.setActiveOrder(ctx, ctx.session, order);
    return order;
  }

  private async customerOf(ctx: RequestContext) {
    const customer = ctx.activeUserId && (await this.customers.findOneByUserId(ctx, ctx.activeUserId));
    if (!customer) throw new ForbiddenError();
    return customer;
  }
}
