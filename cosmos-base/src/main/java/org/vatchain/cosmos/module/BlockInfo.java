package org.vatchain.cosmos.module;

import com.google.protobuf.ByteString;
import java.util.List;
import org.vatchain.proto.abci.CommitInfo;
import org.vatchain.proto.abci.Misbehavior;

/**
 * What CometBFT says of a block, besides its height, time and transactions.
 *
 * @param lastCommit who voted for the block before
 * @param proposer the address of its consensus key
 */
public record BlockInfo(CommitInfo lastCommit, List<Misbehavior> evidence, ByteString proposer) {}
