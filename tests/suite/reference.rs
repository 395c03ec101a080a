//! `docs/reference.md` follows the declarations. `SNAPSHOTS=overwrite` rewrites it.

use ludolog::Engine;
use snapbox::Data;

use crate::support::{answers, files};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference.md");

fn page(prolog: &mut Engine) -> String {
    let query = prolog.query("with_output_to(string(Page), reference_manual)").unwrap();
    query.first().unwrap().unwrap().get("Page").unwrap()
}

#[test]
fn the_page_is_up_to_date() {
    snapbox::assert_data_eq!(page(&mut Engine::new()), Data::read_from(PAGE.as_ref(), None).raw());
}

#[test]
fn the_page_has_every_predicate() {
    let mut prolog = Engine::new();
    for library in files("prolog/library", "pl") {
        let name = library.file_stem().unwrap().to_str().unwrap();
        assert!(prolog.query("use_module(library(Name), [])").unwrap().bind("Name", name).holds().unwrap());
    }
    let page = page(&mut prolog);
    let goal = "( current_predicate(system:Name/_) ; module_property(_, exports(All)), member(Name/_, All) ), \
                sub_atom(Name, 0, 1, _, First), char_type(First, lower), Name \\== term_expansion, X = Name";
    let mut names = answers(&mut prolog, goal);
    assert!(names.len() > 600);
    let has = |name: &String| {
        ["`@(", "`@ ", " @ ", "`@//"].iter().any(|form| page.contains(&form.replace('@', name)))
    };
    names.retain(|name| !has(name));
    assert!(names.is_empty(), "{names:?}");
}
