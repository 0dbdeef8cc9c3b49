//! Generates the code that computes the aggregates, incrementally or from scratch, and the conditions on them.

use super::dataflow::{Location, Value};
use super::expression::Environment;
use super::function_builder::{BASE, FunctionBuilder};
use super::memory::{AgentRecord, CellCopy, locate_cell};
use crate::backend::layout::{AggregateLocation, HeaderCell};
use crate::language::ast::{Aggregate, Expr};

impl FunctionBuilder<'_> {
    /// Copies each word of counts to a local.
    pub fn copy_count_words(&mut self) -> Vec<CellCopy> {
        (0..self.layout.count_word_count())
            .map(|index| self.copy_cell(HeaderCell::CountWord(index)))
            .collect()
    }

    /// Returns the words of counts as they are here.
    pub fn load_count_words(&mut self) -> Vec<Value> {
        self.copy_count_words().iter().map(|word| word.value).collect()
    }

    /// Returns whether the safe condition holds with these `words` of counts. It does if the program declares none.
    pub fn test_safe_condition(&mut self, words: &[Value]) -> Value {
        let Some(condition) = self.bound.election_safe_condition() else { return Value::TRUE };
        self.test_population(condition, words)
    }

    /// Returns the mask of the watched conditions that hold with these `words` of counts.
    pub fn test_watched_conditions(&mut self, words: &[Value]) -> Value {
        self.bound.watched_conditions.iter().fold(Value::Constant(0), |mask, watched| {
            let holds = self.test_population(&watched.condition, words);
            let bits = self.values.multiply(holds, i64::from(watched.bits));
            self.values.add(mask, bits)
        })
    }

    fn test_population(&mut self, condition: &Expr, words: &[Value]) -> Value {
        let aggregates =
            (0..self.layout.aggregates.len()).map(|index| self.read_aggregate(index, words)).collect();
        let mut environment = Environment { aggregates, ..Default::default() };
        self.evaluate(condition, &mut environment)
    }

    /// Returns the value of the aggregate with `index`, given these `words` of counts.
    pub fn read_aggregate(&mut self, index: usize, words: &[Value]) -> Value {
        match self.layout.aggregates[index] {
            AggregateLocation::Count { word_index, shift } => {
                self.values.extract_bits(words[word_index], shift, self.layout.count_bits)
            }
            AggregateLocation::Distinct { table_index } => {
                self.load_cell(HeaderCell::DistinctCount(table_index))
            }
        }
    }

    /// Returns the contribution of an agent with `fields` to each word of counts.
    fn compute_contributions(&mut self, fields: &[Value]) -> Vec<Value> {
        let mut contributions = vec![Value::Constant(0); self.layout.count_word_count()];
        for (aggregate, &location) in self.bound.aggregates.iter().zip(&self.layout.aggregates) {
            if let Aggregate::Count(condition) = aggregate
                && let AggregateLocation::Count { word_index, shift } = location
            {
                let is_counted = self.test_agent(condition, fields);
                let term = self.values.multiply(is_counted, 1 << shift);
                contributions[word_index] = self.values.add(contributions[word_index], term);
            }
        }
        contributions
    }

    /// As [`Self::compute_contributions`] for the stored state of `agent`, but 0 if it has crashed.
    fn compute_stored_contributions(&mut self, agent: &AgentRecord) -> Vec<Value> {
        let has_crashed = self.test_has_crashed(agent);
        let contributions = self.compute_contributions(&agent.fields);
        contributions
            .into_iter()
            .map(|contribution| self.values.select(has_crashed, 0, contribution))
            .collect()
    }

    /// Gives `fields`, the new ones of `agent`, their contributions, and replaces the stored ones by those in `words`.
    pub fn replace_contributions(&mut self, agent: &AgentRecord, fields: &mut [Value], words: &mut [Value]) {
        let contributions = self.compute_contributions(fields);
        fields[self.layout.first_count_field..].copy_from_slice(&contributions);
        self.add_differences(agent, &contributions, words);
    }

    fn add_differences(&mut self, agent: &AgentRecord, contributions: &[Value], words: &mut [Value]) {
        for (word_index, word) in words.iter_mut().enumerate() {
            let stored = agent.fields[self.layout.first_count_field + word_index];
            let difference = self.values.subtract(contributions[word_index], stored);
            *word = self.values.add(*word, difference);
        }
    }

    fn list_contribution_stores(
        &self,
        agent: &AgentRecord,
        contributions: &[Value],
    ) -> Vec<(Location, Value)> {
        let locations = (self.layout.first_count_field..).map(|index| self.locate_field(agent, index));
        locations.zip(contributions.iter().copied()).collect()
    }

    /// Replaces the stored contributions of `agent` in its record and in the header.
    fn store_contributions(&mut self, agent: &AgentRecord, contributions: &[Value]) {
        let mut words = self.load_count_words();
        self.add_differences(agent, contributions, &mut words);
        let mut stores = self.list_contribution_stores(agent, contributions);
        stores.extend((0..).map(|index| locate_cell(HeaderCell::CountWord(index))).zip(words));
        self.store_all(&stores);
    }

    /// Updates the counts and the hash tables for the change of `agent` to `new_fields`, which is not yet stored.
    pub fn update_aggregates(&mut self, agent: &AgentRecord, new_fields: &[Value]) {
        let contributions = self.compute_contributions(new_fields);
        self.store_contributions(agent, &contributions);
        for &table in &self.layout.tables {
            let old_value = agent.fields[table.variable_index];
            let new_value = new_fields[table.variable_index];
            let has_changed = self.values.test_not_equal(old_value, new_value);
            self.emit_if(has_changed, |builder| {
                builder.emit_table_update(table, old_value, -1);
                builder.emit_table_update(table, new_value, 1);
            });
        }
    }

    /// Emits the body of `EntryPoint::RecountAgent`.
    pub fn emit_agent_recount(&mut self) {
        let index = self.get_agent_at_cursor();
        let agent = self.select_agent(index);
        let contributions = self.compute_stored_contributions(&agent);
        self.store_contributions(&agent, &contributions);
        self.emit().i32_const(0);
    }

    /// Emits the body of `EntryPoint::Recount`.
    pub fn emit_recount(&mut self) {
        let layout = self.layout;
        for word_index in 0..layout.count_word_count() {
            self.store_cell(HeaderCell::CountWord(word_index), Value::Constant(0));
        }
        for table in &layout.tables {
            self.store_cell(HeaderCell::DistinctCount(table.index), Value::Constant(0));
            self.store_cell(HeaderCell::OccupiedSlots(table.index), Value::Constant(0));
        }
        if !layout.tables.is_empty() {
            self.emit().local_get(BASE).i32_const(layout.tables_offset as i32).i32_add();
            self.emit().i32_const(0).i32_const((layout.size - layout.tables_offset) as i32).memory_fill(0);
        }

        let words = self.copy_count_words();
        self.emit_loop(1, |builder, _| {
            let index = builder.get_agent_at_cursor();
            let agent = builder.select_agent(index);
            let contributions = builder.compute_stored_contributions(&agent);
            builder.store_all(&builder.list_contribution_stores(&agent, &contributions));
            for (word, contribution) in words.iter().zip(contributions) {
                let sum = builder.values.add(word.value, contribution);
                builder.write_local(word.local, sum);
            }
            for &table in &layout.tables {
                let has_crashed = builder.test_has_crashed(&agent);
                let has_survived = builder.values.not(has_crashed);
                let value = agent.fields[table.variable_index];
                builder.emit_if(has_survived, |builder| builder.emit_table_update(table, value, 1));
            }
        });
        for word in words {
            self.store_copy(word);
        }
        self.emit().i32_const(0);
    }
}
