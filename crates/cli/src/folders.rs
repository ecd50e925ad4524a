//! The files that a command is given, with those below its folders, worked through on all cores.

use std::path::PathBuf;

use willfit::{Error, Folder, FolderOptions, Found, SkipReason, Skips};

use crate::{
    exit::Fault,
    input::Input,
    output::Output,
    parallel::in_parallel,
    progress::Progress,
    show::{counted, number},
};

/// What to take from a folder.
#[derive(clap::Args)]
#[command(next_help_heading = "Folders")]
pub(crate) struct FolderArgs {
    /// Also take PDFs, images, audio and video
    #[arg(long)]
    media: bool,
    /// Also take files and folders whose name starts with a dot
    #[arg(long)]
    hidden: bool,
    /// Also take what .gitignore and .ignore name
    #[arg(long)]
    no_ignore: bool,
}

/// A file that was named, or one that a folder holds.
pub(crate) struct Source {
    pub(crate) path: PathBuf,
    /// The options of the folder that it was found in.
    pub(crate) folder: Option<FolderOptions>,
}

impl Source {
    pub(crate) fn input(&self) -> Input<'_> {
        Input::new(Some(&self.path))
    }

    pub(crate) fn read(&self) -> Result<Found, Fault> {
        match self.folder {
            Some(options) => Ok(Found::in_folder(&self.path, options)?),
            None => self.input().content().map(Found::Content),
        }
    }
}

/// Every file of a command's arguments, in order.
#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) sources: Vec<Source>,
    pub(crate) has_folder: bool,
    pub(crate) skips: Skips,
    /// An error for each folder that cannot be listed.
    pub(crate) unread: Vec<Error>,
}

impl Listing {
    /// Without `paths`, the one source is standard input.
    pub(crate) fn of(paths: &[PathBuf], args: &FolderArgs) -> Self {
        let mut options = FolderOptions::default();
        (options.media, options.hidden, options.no_ignore) =
            (args.media, args.hidden, args.no_ignore);
        let (mut listing, stdin) = (Self::default(), [PathBuf::from("-")]);
        for path in if paths.is_empty() { &stdin } else { paths } {
            if path == "-" || !path.is_dir() {
                listing.sources.push(Source { path: path.clone(), folder: None });
                continue;
            }
            let progress = Progress::new(None, "{spinner:.cyan} {human_pos} files found");
            let mut folder = Folder::new(path, options);
            for file in folder.by_ref().inspect(|_| progress.advance()) {
                match file {
                    Ok(path) => listing.sources.push(Source { path, folder: Some(options) }),
                    Err(error) => listing.unread.push(error),
                }
            }
            listing.has_folder = true;
            listing.skips += folder.skips();
        }
        listing
    }

    /// The input, if the arguments are one file or standard input.
    pub(crate) fn single(&self) -> Option<Input<'_>> {
        match self.sources.as_slice() {
            [only] if !self.has_folder => Some(only.input()),
            _ => None,
        }
    }

    /// Runs `work` on each source, and hands the results to `take` in order, some at a time.
    pub(crate) fn each<T: Send>(
        &self,
        out: &Output,
        work: impl Fn(&Source) -> T + Sync,
        mut take: impl FnMut(&[Source], Vec<T>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        const AT_A_TIME: usize = 2048;
        let template = "[{wide_bar:.cyan}] {human_pos}/{human_len} files, {eta} left";
        let progress = Progress::new(Some(self.sources.len() as u64), template);
        for sources in self.sources.chunks(AT_A_TIME).take_while(|_| !out.is_closed()) {
            let results = in_parallel(sources, |source| {
                let result = work(source);
                progress.advance();
                result
            });
            progress.bar.suspend(|| take(sources, results))?;
        }
        Ok(())
    }
}

/// Says how many entries of the folders were passed over, and why.
pub(crate) fn note_skips(out: &Output, skips: &Skips) {
    let phrase = |(reason, entries)| match reason {
        SkipReason::Hidden => format!("{} hidden", number(entries)),
        SkipReason::Binary => format!("{} binary", number(entries)),
        SkipReason::Media => format!("{} media (see --media)", number(entries)),
        SkipReason::NotUtf8 => format!("{} not in UTF-8", number(entries)),
        _ => format!("{} linked or special", number(entries)),
    };
    if let all @ 1.. = skips.iter().map(|(_, entries)| entries).sum() {
        let reasons: Vec<_> = skips.iter().map(phrase).collect();
        out.note(format_args!("skipped {}: {}", counted(all, "file"), reasons.join(", ")));
    }
}
