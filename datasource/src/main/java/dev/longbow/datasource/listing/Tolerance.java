package dev.longbow.datasource.listing;

import dev.longbow.datasource.format.CorruptFileException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.Serializable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which unreadable files a read passes over. */
public record Tolerance(boolean corrupt, boolean missing, boolean unfinished)
    implements Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(Tolerance.class);

  /** Why a file was passed over. */
  public enum Excuse {
    CORRUPT,
    MISSING,
    UNFINISHED
  }

  /** Logs a failure that the options excuse, and throws any other. */
  public Excuse excuse(IOException failure) throws IOException {
    Excuse excuse;
    if (failure instanceof CorruptFileException damage && damage.isUnfinished() && unfinished) {
      excuse = Excuse.UNFINISHED;
    } else if (failure instanceof CorruptFileException && corrupt) {
      excuse = Excuse.CORRUPT;
    } else if (failure instanceof FileNotFoundException && missing) {
      excuse = Excuse.MISSING;
    } else {
      throw failure;
    }
    LOG.warn("Passing over a file. {}", failure.getMessage());
    return excuse;
  }
}
