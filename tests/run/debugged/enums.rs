// What Rust adds to debug information. A debugger stops in `stop`, and prints the variables of each caller.
#![no_std]
#![allow(dead_code, unused_variables)]

#[no_mangle]
#[inline(never)]
pub extern "C" fn stop() {}

mod shapes {
    #[derive(Clone, Copy)]
    pub enum Shape {
        Dot,
        Circle(u32),
        Box { wide: i16, high: i64 },
    }

    #[derive(Clone, Copy)]
    #[repr(i8)]
    pub enum Turn {
        Left = -1,
        Right = 1,
    }

    pub struct Pair<T, const N: usize> {
        pub first: T,
        pub rest: [T; N],
    }

    pub static SIDES: [u8; 3] = [3, 4, 5];

    impl Shape {
        pub fn size(&self, scale: u64) -> u64 {
            match *self {
                Shape::Dot => 0,
                Shape::Circle(radius) => {
                    super::stop();
                    radius as u64 * scale
                }
                Shape::Box { wide, high } => {
                    super::stop();
                    (wide as i64 * high) as u64
                }
            }
        }
    }
}
use shapes::*;

struct Nothing;
union Word {
    number: u32,
    float: f32,
}

#[inline(always)]
fn halve(whole: u64) -> u64 {
    let half = whole >> 1;
    stop();
    half
}

fn take(pair: Pair<u64, 3>, text: &str, maybe: Option<char>) -> Result<u64, Turn> {
    let first = pair.first;
    stop();
    let first = halve(first);
    stop();
    if first > 100 { Err(Turn::Left) } else { Ok(first) }
}

fn apply<F: Fn(u8) -> u64>(action: F, times: u8) -> u64 {
    action(times)
}

#[no_mangle]
pub extern "C" fn main() -> i32 {
    let all = (Shape::Dot, Shape::Circle(4), Shape::Box { wide: -3, high: 50 });
    let (tuple, unit, nothing) = ((1u8, -2.5f64, true), (), Nothing);
    let niche: Option<Option<bool>> = Some(None);
    let (turn, word, wide) = (Turn::Left, Word { float: 1.5 }, 1u128 << 100);
    let outcome = take(Pair { first: 18, rest: [1, 2, 3] }, "text", Some('é'));
    let offset = SIDES[1] as u64;
    let total = apply(
        |times| {
            stop();
            all.1.size(times as u64) + all.2.size(1) + offset
        },
        2,
    );
    stop();
    0
}
