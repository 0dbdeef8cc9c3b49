//! A recursive-descent parser that also resolves names and checks types. It makes one pass, so a name must be
//! declared above its first use.
//!
//! `state` defines the parser, and each other module adds the methods for one part of the grammar.

mod declaration;
mod expression;
mod listing;
mod name;
mod node;
mod observable;
mod state;
mod statement;
mod symmetric;
