//! Prolog flags: those that steer the engine, those that describe it, and those that it only stores.

use std::collections::BTreeMap;

use super::char_conversion::Conversions;
use super::read::QUOTES;
use super::solutions::among;
use super::streams::name_of;
use super::text::{Setting, boolean};
use crate::machine::{Arg, Machine, Out, builtins};
use crate::term::{Atom, Attributes, Bits, Cell, Error, Heap, Record, Result, atom};

builtins! {
    /// set_prolog_flag(+Flag, +Value) is det.
    /// Sets `double_quotes`, `back_quotes`, `unknown`, `stack_limit`, `jit` or `memo`, or stores another flag.
    impure det "set_prolog_flag"(m, flag: Cell, value: Cell) { set(m, flag, value).map(|()| true) }

    /// create_prolog_flag(+Flag, +Value, +Options) is det.
    /// Like set_prolog_flag/2. With `keep(true)`, a flag that exists keeps its value.
    impure det "create_prolog_flag"(m, flag: Atom, value: Cell, options: Cell) {
        let options = Setting::list(&m.heap, options, "prolog_flag_option")?;
        let keeps = options.iter().any(|option| option.name == "keep" && option.value == boolean(true));
        let name = m.heap.atoms.text(flag).to_owned();
        if keeps && get(m, &name).is_some() { Ok(true) } else { set(m, flag.into(), value).map(|()| true) }
    }

    /// current_prolog_flag(?Flag, ?Value) is nondet.
    /// Flag has this Value.
    impure nondet "current_prolog_flag"(m, flag: Out<Atom>, value: Cell) {
        let names: Vec<String> = match flag.given {
            Some(name) => vec![m.heap.atoms.text(name).to_owned()],
            None => {
                let known = STEERING.split(' ').chain(FIXED.split(' ')).map(str::to_owned);
                known.chain(m.state.get::<Flags>().stored.keys().cloned()).collect()
            }
        };
        let rows = names.iter().filter_map(|name| Some([m.heap.atom(name), get(m, name)?])).collect();
        Ok(among(&mut m.heap, [flag.cell, value], rows))
    }
}

const STEERING: &str = "double_quotes back_quotes char_conversion unknown stack_limit jit memo";
const FIXED: &str = "bounded max_integer min_integer max_tagged_integer min_tagged_integer max_arity \
                     integer_rounding_function dialect version ludolog_version occurs_check unix windows";
/// Flags that change nothing here, and are `false` until a program sets them.
const SWITCHES: &str = "debug iso optimise verbose_load";

#[derive(Default)]
pub struct Flags {
    stored: BTreeMap<String, Record>,
    /// The host set the stack limit, so a program can only lower it.
    pub is_stack_limit_capped: bool,
}

impl Flags {
    pub fn store(m: &mut Machine, name: &str, value: Record) -> Result<()> {
        let bytes = |value: &Record| value.bytes() + name.len() + size_of::<(String, Record)>();
        m.ensure_data_room(bytes(&value))?;
        m.extra_bytes += bytes(&value);
        m.extra_bytes -=
            m.state.get::<Flags>().stored.insert(name.to_owned(), value).as_ref().map_or(0, bytes);
        Ok(())
    }

    pub fn is_stored(&self, name: &str) -> bool {
        self.stored.contains_key(name)
    }

    pub fn mark_atoms(m: &mut Machine, marks: &mut Bits) {
        m.state.get::<Flags>().stored.values().for_each(|value| value.mark_atoms(marks));
    }
}

fn is_among(names: &str, name: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

fn get(m: &mut Machine, name: &str) -> Option<Cell> {
    let word = match name {
        "double_quotes" => name_of(&QUOTES, m.syntax().double_quotes),
        "back_quotes" => name_of(&QUOTES, m.syntax().back_quotes),
        "char_conversion" => return Some(boolean(m.state.get::<Conversions>().are_on)),
        "unknown" if m.settings.unknown_fails => "fail",
        "unknown" => "error",
        "bounded" | "occurs_check" => "false",
        "max_arity" => "unbounded",
        "integer_rounding_function" => "toward_zero",
        "dialect" => "swi",
        "unix" if cfg!(unix) => "true",
        "windows" if cfg!(windows) => "true",
        "ludolog_version" => env!("CARGO_PKG_VERSION"),
        "jit" => return Some(boolean(m.settings.jit)),
        "memo" => return Some(boolean(m.settings.memo)),
        "stack_limit" => return Some(m.heap.integer(m.heap.limit as i64)),
        "max_integer" => return Some(m.heap.integer(i64::MAX)),
        "min_integer" => return Some(m.heap.integer(i64::MIN)),
        "max_tagged_integer" => return Some(Cell::int(Cell::MAX_INT)),
        "min_tagged_integer" => return Some(Cell::int(Cell::MIN_INT)),
        // That of the SWI-Prolog whose dialect this is.
        "version" => return Some(Cell::int(90004)),
        _ => match m.state.get::<Flags>().stored.get(name) {
            Some(value) => return Some(m.heap.instantiate(value)),
            None if name == "argv" => return Some(Cell::NIL),
            None => is_among(SWITCHES, name).then_some("false")?,
        },
    };
    Some(m.heap.atom(word))
}

fn set(m: &mut Machine, flag: Cell, value: Cell) -> Result<()> {
    if value.is_var() {
        return Err(Error::instantiation());
    }
    let name = Atom::read(m, m.heap.strip_module(m.context, flag).1)?;
    let pair = m.heap.compound(atom!("+"), &[flag, value]);
    let setting = Setting::new(m.heap.atoms.text(name), value, pair, "flag_value");
    match setting.name.as_str() {
        "double_quotes" => m.syntax().double_quotes = setting.choice(&m.heap, &QUOTES)?,
        "back_quotes" => m.syntax().back_quotes = setting.choice(&m.heap, &QUOTES)?,
        "unknown" => {
            let choices = [("error", false), ("fail", true), ("warning", true)];
            m.settings.unknown_fails = setting.choice(&m.heap, &choices)?;
        }
        "char_conversion" => m.state.get::<Conversions>().are_on = setting.flag(&m.heap)?,
        "jit" => {
            m.settings.jit = setting.flag(&m.heap)?;
            m.unlink_all();
        }
        "memo" => {
            m.settings.memo = setting.flag(&m.heap)?;
            m.unlink_all();
        }
        "stack_limit" => {
            let is_capped = m.state.get::<Flags>().is_stack_limit_capped;
            let most = if is_capped { m.heap.limit as u64 } else { Heap::MAX_LIMIT };
            m.heap.limit = (setting.count()? as u64).max(1 << 16).min(most) as usize;
        }
        "occurs_check" if value == boolean(false) => {}
        name if is_among(FIXED, name) => return Err(Error::permission("modify", "flag", flag)),
        name => {
            let value = if is_among(SWITCHES, name) && name != "verbose_load" {
                boolean(setting.flag(&m.heap)?)
            } else {
                value
            };
            let value = m.heap.record(value, Attributes::Drop);
            Flags::store(m, name, value)?;
        }
    }
    m.program_version += 1;
    Ok(())
}
