//! Puts spaces and line breaks between runs of text, from where they are drawn.

/// In ems. A smaller gap is kerning.
const WORD_GAP: f32 = 0.15;

/// An affine map, in the order that PDF writes it.
#[derive(Clone, Copy)]
pub(super) struct Matrix(pub(super) [f32; 6]);

impl Matrix {
    pub(super) const IDENTITY: Self = Self([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);

    pub(super) fn shifted(self, x: f32, y: f32) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y]).then(self)
    }

    pub(super) fn then(self, outer: Self) -> Self {
        let ([a, b, c, d, x, y], [e, f, g, h, u, v]) = (self.0, outer.0);
        Self([
            a * e + b * g,
            a * f + b * h,
            c * e + d * g,
            c * f + d * h,
            x * e + y * g + u,
            x * f + y * h + v,
        ])
    }
}

#[derive(Default)]
pub(super) struct Lines {
    text: String,
    /// Where on the page the last run ended.
    end: (f32, f32),
}

impl Lines {
    /// Adds a run that is `width` long in the space of `at`, where an em is `size`.
    pub(super) fn write(&mut self, run: &str, at: Matrix, size: f32, width: f32) {
        let [a, b, _, _, x, y] = at.0;
        let (dx, dy, em) = (x - self.end.0, y - self.end.1, (a * a + b * b) * size.abs());
        let (along, across) = ((dx * a + dy * b) / em, (dy * a - dx * b) / em);
        if across.abs() > 0.5 {
            self.next_line();
        } else if !(-4.0..=WORD_GAP).contains(&along) {
            self.space();
        }
        let after_space = self.text.ends_with(' ');
        self.text.push_str(run.strip_prefix(' ').filter(|_| after_space).unwrap_or(run));
        self.end = (x + a * width, y + b * width);
    }

    pub(super) fn finish(self) -> String {
        self.text.trim().to_owned()
    }

    fn next_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }

    fn space(&mut self) {
        if !self.text.ends_with([' ', '\n']) {
            self.text.push(' ');
        }
    }
}
