//! `KHR_materials_variants`: the other materials that a primitive can have.

use std::collections::HashMap;

use serde_json::Value;

use super::list;
use crate::formats::material_keys::VARIANTS;

/// The materials of a primitive, by their indices in the file. Primitives with equal ones share a slot.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Choices {
    pub usual: Option<usize>,
    /// By name, in the order of the file's variants.
    pub variants: Vec<(String, usize)>,
}

impl Choices {
    pub fn materials(&self) -> impl Iterator<Item = usize> {
        self.usual.into_iter().chain(self.variants.iter().map(|(_, material)| *material))
    }
}

/// Every different set of choices in a file.
pub struct Slots {
    names: Vec<String>,
    material_count: usize,
    choices: Vec<Choices>,
    numbers: HashMap<Choices, usize>,
}

impl Slots {
    pub fn of(json: &Value) -> Self {
        let mut taken = crate::checked::Names::default();
        let name = |variant: &Value| {
            taken.claim(variant["name"].as_str().filter(|name| !name.trim().is_empty()).unwrap_or("Variant"))
        };
        let names = list(&json["extensions"][VARIANTS]["variants"]).iter().map(name).collect();
        let material_count = list(&json["materials"]).len();
        let mut slots = Self { names, material_count, choices: Vec::new(), numbers: HashMap::new() };
        for primitive in list(&json["meshes"]).iter().flat_map(|mesh| list(&mesh["primitives"])) {
            slots.numbers.entry(slots.choices_of(primitive)).or_insert_with_key(|choices| {
                slots.choices.push(choices.clone());
                slots.choices.len() - 1
            });
        }
        slots
    }

    pub fn number_of(&self, primitive: &Value) -> usize {
        self.numbers[&self.choices_of(primitive)]
    }

    pub fn choices(&self, slot: usize) -> &Choices {
        &self.choices[slot]
    }

    /// A mapping to a variant or a material that the file lacks is left out.
    fn choices_of(&self, primitive: &Value) -> Choices {
        let index = |value: &Value| value.as_u64().map(|index| index as usize);
        let mut pairs = std::collections::BTreeMap::new();
        for mapping in list(&primitive["extensions"][VARIANTS]["mappings"]) {
            let material = index(&mapping["material"]).filter(|material| *material < self.material_count);
            pairs.extend(list(&mapping["variants"]).iter().filter_map(|variant| index(variant).zip(material)));
        }
        let named = |(variant, material): (usize, usize)| Some((self.names.get(variant)?.clone(), material));
        Choices { usual: index(&primitive["material"]), variants: pairs.into_iter().filter_map(named).collect() }
    }
}
