//! Typed arrays in buffer views: packed, interleaved, quantised or sparse.

use gltf::json::accessor::{ComponentType, sparse::Sparse};
use gltf::json::validation::{Checked::Valid, USize64};

use super::buffers::{Buffers, within};
use super::error::{Result, invalid, lookup};
use super::limits;

/// An accessor whose description is sound. Its data is touched only when it is read.
#[derive(Clone, Copy)]
pub struct Accessor<'a> {
    buffers: &'a Buffers<'a>,
    json: &'a gltf::json::Accessor,
    index: usize,
    component: ComponentType,
    pub components: usize,
    pub count: usize,
}

/// Equally spaced elements, all known to lie within `bytes`.
#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Accessor<'a> {
    pub fn new(buffers: &'a Buffers<'a>, index: usize) -> Result<Self> {
        let json = lookup(&buffers.document.accessors, index, "accessor")?;
        let (Valid(component), Valid(shape)) = (json.component_type, json.type_) else {
            return Err(invalid!("accessor {index} has an unknown type"));
        };
        let count = u32::try_from(json.count.0).map_err(|_| invalid!("accessor {index} has an impossible count"))?;
        Ok(Self {
            buffers,
            json,
            index,
            component: component.0,
            components: shape.multiplicity(),
            count: count as usize,
        })
    }

    /// Positions and indices set the size of everything else, so their count must be backed by data.
    pub fn backed(self) -> Result<Self> {
        match (self.elements()?, &self.json.sparse) {
            (Some(_), _) => {}
            (None, Some(_)) => limits::UNBACKED_ELEMENTS.admit(self.count as u64)?,
            (None, None) => return Err(invalid!("accessor {} has no data", self.index)),
        }
        Ok(self)
    }

    /// Every element, or those at the ascending places in `only`, which must be below the count.
    pub fn floats<const N: usize>(&self, only: Option<&[u32]>) -> Result<Vec<[f32; N]>> {
        let mut values = match self.component {
            ComponentType::F32 => self.read(only, f32::from_le_bytes),
            ComponentType::I8 => self.read(only, |bytes| f32::from(i8::from_le_bytes(bytes))),
            ComponentType::U8 => self.read(only, |bytes| f32::from(u8::from_le_bytes(bytes))),
            ComponentType::I16 => self.read(only, |bytes| f32::from(i16::from_le_bytes(bytes))),
            ComponentType::U16 => self.read(only, |bytes| f32::from(u16::from_le_bytes(bytes))),
            ComponentType::U32 => self.read(only, |bytes| u32::from_le_bytes(bytes) as f32),
        }?;
        self.normalise(values.as_flattened_mut());
        Ok(values)
    }

    /// Maps whole numbers onto -1 to 1, if the accessor says so.
    pub fn normalise(&self, values: &mut [f32]) {
        let greatest = match self.component {
            _ if !self.json.normalized => return,
            ComponentType::I8 => 127.0,
            ComponentType::U8 => 255.0,
            ComponentType::I16 => 32767.0,
            ComponentType::U16 => 65535.0,
            ComponentType::U32 | ComponentType::F32 => return,
        };
        values.iter_mut().for_each(|value| *value = (*value / greatest).max(-1.0));
    }

    pub fn indices(&self) -> Result<Vec<u32>> {
        let values: Vec<[u32; 1]> = match self.component {
            ComponentType::U8 => self.read(None, |bytes| u32::from(u8::from_le_bytes(bytes))),
            ComponentType::U16 => self.read(None, |bytes| u32::from(u16::from_le_bytes(bytes))),
            ComponentType::U32 => self.read(None, u32::from_le_bytes),
            _ => Err(invalid!("accessor {} holds indices that are not unsigned whole numbers", self.index)),
        }?;
        Ok(values.into_flattened())
    }

    fn read<T: Copy + Default, const N: usize, const WIDTH: usize>(
        &self,
        only: Option<&[u32]>,
        number: impl Fn([u8; WIDTH]) -> T,
    ) -> Result<Vec<[T; N]>> {
        if self.components != N {
            return Err(invalid!("accessor {} has {} components where {N} are needed", self.index, self.components));
        }
        let wanted = only.map_or(self.count, <[u32]>::len);
        self.buffers.charge(wanted as u64 * size_of::<[T; N]>() as u64)?;
        let element = |numbers: &[[u8; WIDTH]; N]| std::array::from_fn(|i| number(numbers[i]));
        let at = |from: Elements, place: usize| {
            element(&from.bytes[place * from.stride..][..N * WIDTH].as_chunks().0.as_chunks().0[0])
        };
        let mut values: Vec<[T; N]> = match (self.elements()?, only) {
            (None, _) => vec![[T::default(); N]; wanted],
            // The usual case, which compiles to a block copy.
            (Some(from), None) if from.stride == N * WIDTH => {
                from.bytes.as_chunks().0.as_chunks().0.iter().map(element).collect()
            }
            (Some(from), None) => (0..self.count).map(|place| at(from, place)).collect(),
            (Some(from), Some(only)) => only.iter().map(|&place| at(from, place as usize)).collect(),
        };
        if let Some(sparse) = &self.json.sparse {
            let (places, replacements) = self.sparse(sparse)?;
            for (nth, place) in places.into_iter().enumerate() {
                if let Some(slot) = only.map_or(Some(place as usize), |only| only.binary_search(&place).ok()) {
                    values[slot] = at(replacements, nth);
                }
            }
        }
        Ok(values)
    }

    fn element_size(&self) -> usize {
        self.components * self.component.size()
    }

    fn elements(&self) -> Result<Option<Elements<'a>>> {
        let Some(view) = self.json.buffer_view else { return Ok(None) };
        let offset = self.json.byte_offset.unwrap_or(USize64(0));
        let stride = lookup(&self.buffers.document.buffer_views, view.value(), "buffer view")?.byte_stride;
        let stride = stride.map(|stride| stride.0).filter(|&stride| stride != 0).unwrap_or(self.element_size());
        self.span(view.value(), offset, self.count as u64, self.element_size(), stride).map(Some)
    }

    fn span(&self, view: usize, offset: USize64, count: u64, size: usize, stride: usize) -> Result<Elements<'a>> {
        if stride < size {
            return Err(invalid!("the stride of buffer view {view} is too short for accessor {}", self.index));
        }
        let length =
            count.checked_sub(1).map_or(0, |gaps| gaps.saturating_mul(stride as u64).saturating_add(size as u64));
        let bytes = within(self.buffers.view(view)?, offset.0, length)
            .ok_or_else(|| invalid!("accessor {} reaches past the end of buffer view {view}", self.index))?;
        Ok(Elements { bytes, stride })
    }

    /// Which elements are replaced, and by what.
    fn sparse(&self, sparse: &Sparse) -> Result<(Vec<u32>, Elements<'a>)> {
        let (indices, values, count) = (&sparse.indices, &sparse.values, sparse.count.0);
        let Valid(component) = indices.component_type else {
            return Err(invalid!("the sparse indices of accessor {} have an unknown type", self.index));
        };
        let (width, size) = (component.0.size(), self.element_size());
        let places = self.span(indices.buffer_view.value(), indices.byte_offset, count, width, width)?;
        let replacements = self.span(values.buffer_view.value(), values.byte_offset, count, size, size)?;
        self.buffers.charge(count * (4 + size as u64))?;
        let little_endian = |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte));
        let places: Vec<u32> = places.bytes.chunks_exact(width).map(little_endian).collect();
        if places.iter().any(|&place| place as usize >= self.count) {
            return Err(invalid!("a sparse index of accessor {} is out of range", self.index));
        }
        Ok((places, replacements))
    }
}
